{{ config(materialized="replaced_view") }}

select
    study,
    engine,
    seed,
    window_id,
    model,
    period,
    metric,
    score
from {{ ref('int_scores') }}
inner join {{ ref('stg_models') }} using (model_id)
