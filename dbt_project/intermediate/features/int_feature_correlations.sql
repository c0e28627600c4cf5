-- The work grows with the square of the number of features, so it takes evenly spread rows.
with numbered as not materialized (
    select
        study,
        feature_id,
        value,
        row_number() over (same_feature order by window_id, row_id) - 1 as position,
        count(*) over same_feature as n_explained
    from {{ ref('stg_feature_values') }}
    window same_feature as (partition by study, feature_id)
),

-- Text counts by the numbers that the models saw, which are the same for two copies of a column.
chosen as not materialized (
    select * from numbered
    where position * {{ var('correlation_rows') }} % n_explained < {{ var('correlation_rows') }}
),

correlations as (
    select
        study,
        a.feature_id as id_a,
        b.feature_id as id_b,
        round(corr(a.value, b.value), 6) as correlation,
        count(a.value + b.value) as n_rows
    from chosen as a
    inner join chosen as b using (study, position)
    where a.feature_id < b.feature_id
    group by all
)

select * from correlations
where isfinite(correlation) and abs(correlation) >= {{ var('strong_correlation') }} and n_rows > 2
