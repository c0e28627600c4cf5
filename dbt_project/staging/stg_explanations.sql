{{ config(materialized="replaced_view") }}

select
    explanation_id, model_id, method, status, reason, base_value, n_rows, is_exact, is_finite,
    additivity_error, prediction_std, rounding_error
from {{ source('raw', 'explanations') }}
