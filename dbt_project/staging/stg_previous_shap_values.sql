{{ config(materialized="replaced_view") }}

select explanation_id, row_id, feature_id, value
from {{ source('raw', 'previous_shap_values') }}
