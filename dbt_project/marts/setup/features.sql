select
    study,
    feature,
    feature_id as position,
    feature_group,
    kind,
    coalesce(variable, feature_group) as variable,
    coalesce(description, feature) as description
from {{ ref('stg_features') }}
