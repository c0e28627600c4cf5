{{ config(materialized="ephemeral") }}

-- What each fit's best model missed by, on each test row. For classes, a miss in probability becomes one in
-- log-odds through the mean slope between the two, as in a step of Newton's method.
with errors as (
    select
        explanation_id, split_id, row_id, task, actual, prediction,
        {{ probability('prediction') }} as chance
    from {{ ref('int_explanations') }}
    inner join {{ ref('stg_studies') }} using (study)
    inner join {{ ref('int_splits') }} using (study, window_id)
    inner join {{ ref('stg_predictions') }} using (model_id)
    inner join {{ ref('stg_rows') }} using (study, window_id, period, row_id)
    where is_best and period = 'test'
)

select
    explanation_id,
    split_id,
    row_id,
    if(
        task = 'classification',
        (actual - chance) / greatest(favg(chance * (1 - chance)) over (partition by explanation_id), 1e-6),
        actual - prediction
    ) as error
from errors
