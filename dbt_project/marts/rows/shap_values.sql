{{ config(materialized="replaced_view") }}

select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    row_id,
    feature,
    value,
    std_error
from {{ ref('stg_shap_values') }}
inner join {{ ref('stg_explanations') }} using (explanation_id)
inner join {{ ref('stg_models') }} using (model_id)
inner join {{ ref('stg_features') }} using (study, feature_id)
