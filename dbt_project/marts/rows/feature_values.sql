{{ config(materialized="replaced_view") }}

select
    study,
    window_id,
    row_id,
    feature,
    value,
    label,
    case
        when value is not null
            then (rank() over by_value - 1) / greatest(count(value) over same_feature - 1, 1)
    end as percentile
from {{ ref('stg_feature_values') }}
inner join {{ ref('stg_features') }} using (study, feature_id)
window
    same_feature as (partition by study, window_id, feature),
    by_value as (same_feature order by value nulls last)
