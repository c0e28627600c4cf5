{{ config(materialized="view") }}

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
from {{ source('raw', 'shap_values') }}
inner join {{ source('raw', 'explanations') }} using (explanation_id)
inner join {{ source('raw', 'models') }} using (model_id)
inner join {{ source('raw', 'features') }} using (study, feature_id)
