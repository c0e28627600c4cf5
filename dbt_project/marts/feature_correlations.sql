{{ config(materialized="view") }}

-- The work grows with the square of the number of features, so it takes evenly spread rows.
with numbered as not materialized (
    select
        study,
        feature_id,
        value,
        label,
        row_number() over (same_feature order by window_id, row_id) - 1 as place,
        count(*) over same_feature as n_explained
    from {{ source('raw', 'feature_values') }}
    window same_feature as (partition by study, feature_id)
),

-- The numbers that stand for text have no order.
chosen as not materialized (
    select * from numbered
    where
        label is null and place * {{ var('correlation_rows') }} % n_explained < {{ var('correlation_rows') }}
),

correlations as (
    select
        study,
        a.feature_id as id_a,
        b.feature_id as id_b,
        round(corr(a.value, b.value), 6) as correlation,
        count(a.value + b.value) as n_rows
    from chosen as a
    inner join chosen as b using (study, place)
    where a.feature_id < b.feature_id
    group by all
)

select
    correlations.study,
    a.feature as feature_a,
    b.feature as feature_b,
    correlation,
    a.feature_group = b.feature_group as same_group,
    n_rows
from correlations
inner join {{ source('raw', 'features') }} as a on correlations.study = a.study and id_a = a.feature_id
inner join {{ source('raw', 'features') }} as b on correlations.study = b.study and id_b = b.feature_id
where isfinite(correlation) and abs(correlation) >= {{ var('strong_correlation') }} and n_rows > 2
