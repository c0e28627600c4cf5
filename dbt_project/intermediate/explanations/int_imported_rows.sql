{{ config(materialized="ephemeral") }}

-- Imports have no list of test rows, and may leave out zeros: their rows are those that they name.
with imported as (
    select
        explanation_id,
        study,
        window_id
    from {{ ref('stg_explanations') }}
    inner join {{ ref('stg_models') }} using (model_id)
    anti join {{ ref('stg_rows') }} using (study, window_id)
),

named as (
    select distinct
        explanation_id,
        row_id
    from {{ ref('stg_shap_values') }}
    semi join imported using (explanation_id)
)

select
    explanation_id,
    study,
    window_id,
    row_id
from named
inner join imported using (explanation_id)
