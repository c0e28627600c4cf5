{{ config(materialized="ephemeral") }}

-- What each fit's best model missed by, on each test row.
select explanation_id, split_id, row_id, actual - prediction as error
from {{ ref('int_explanations') }}
inner join {{ ref('int_splits') }} using (study, window_id)
inner join {{ ref('stg_predictions') }} using (model_id)
inner join {{ ref('stg_rows') }} using (study, window_id, period, row_id)
where is_best and period = 'test'
