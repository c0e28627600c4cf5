{{ config(materialized="replaced_view") }}

select
    study, window_id, row_id, feature_id, value, label
from {{ source('raw', 'feature_values') }}
