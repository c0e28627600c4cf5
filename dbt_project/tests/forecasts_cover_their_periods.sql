{{ config(tags='guard') }}

-- A model that is scored on other rows than its rivals could seem to have skill.
with periods as (
    select study, window_id, period, count(*) as n_rows
    from {{ ref('stg_rows') }}
    group by all
),

forecasts as (
    select model_id, period, count(prediction) as n_predicted
    from {{ ref('stg_predictions') }}
    group by all
)

select model_id, period
from forecasts
inner join {{ ref('stg_models') }} using (model_id)
inner join periods using (study, window_id, period)
where n_predicted != n_rows
