{{ config(materialized="replaced_view") }}

select
    explanation_id, row_id, feature_id, value, std_error
from {{ source('raw', 'shap_values') }}
