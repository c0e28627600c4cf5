select
    study,
    feature,
    feature_id as position,
    feature_group,
    kind
from {{ source('raw', 'features') }}
