-- The work grows with the square of the number of features, so it takes evenly spread rows.
with explained as (
    select distinct study, window_id, row_id from {{ ref('stg_feature_values') }}
),

spread as (
    select
        *,
        row_number() over (partition by study order by window_id, row_id) - 1 as position,
        count(*) over (partition by study) as n_explained
    from explained
    qualify position * {{ var('correlation_rows') }} % n_explained < {{ var('correlation_rows') }}
),

-- Text counts by the numbers that the models saw, which are the same for two copies of a column.
chosen as materialized (
    select study, position, feature_id, value
    from {{ ref('stg_feature_values') }}
    inner join spread using (study, window_id, row_id)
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
