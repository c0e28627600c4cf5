{{ config(materialized="replaced_view") }}

select
    study,
    feature_id,
    feature,
    feature_group,
    kind,
    coalesce(variable, feature_group) as variable,
    coalesce(description, feature) as description,
    min(feature_id) over same_group as group_id,
    count(*) over same_group as group_size
from {{ source('raw', 'features') }}
window same_group as (partition by study, feature_group)
