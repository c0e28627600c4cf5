{{ config(materialized="ephemeral") }}

select
    set_id, level, feature_id,
    not coalesce({{ carries_weight('share', 'set_id, level') }}, false) as is_slight
from {{ ref('int_feature_stability') }}
