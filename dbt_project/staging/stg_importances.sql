{{ config(materialized="replaced_view") }}

select
    explanation_id, feature_id, value
from {{ source('raw', 'importances') }}
