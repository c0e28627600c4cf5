{{ config(materialized="replaced_view") }}

select
    study,
    engine,
    seed,
    window_id,
    model,
    row_id,
    series,
    "time",
    actual,
    prediction
from {{ ref('stg_predictions') }}
inner join {{ ref('stg_models') }} using (model_id)
inner join {{ ref('stg_rows') }} using (study, window_id, period, row_id)
semi join {{ ref('stg_explanations') }} using (model_id)
where period = 'test'
