select
    study,
    feature,
    feature_id as position,
    feature_group,
    kind,
    variable,
    description
from {{ ref('stg_features') }}
