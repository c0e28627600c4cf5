{{ config(materialized="ephemeral") }}

-- The noise that a model learnt from, as a mean absolute error in the units of its SHAP values. A row of
-- two classes tells as much about log-odds as one with a variance of 1 / (p (1 - p)) would, and the Brier
-- score estimates the mean of p (1 - p).
select model_id, if(metric = 'mae', score, sqrt(2 / pi() / greatest(score, 1e-6))) as typical_error
from {{ ref('int_scores') }}
where period = 'val' and metric in ('mae', 'brier')
qualify row_number() over (partition by model_id order by metric desc) = 1
