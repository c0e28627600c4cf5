{{ config(materialized="ephemeral") }}

select
    model_id,
    if(is_gain, score + window_loss, 1 - score / nullif(pow(abs(window_loss), 1 / exponent), 0)) as skill
from {{ ref('int_models') }}
inner join {{ ref('int_rivals') }} using (study, window_id, metric)
inner join {{ ref('int_scores') }} using (model_id, metric)
where is_best and period = 'test'
