-- The best models' own mean prediction is one more naive forecast. On skewed noise, any constant near
-- the mean has a lower RMSE than the median. A constant also has an IC of 0.
with means as (
    select
        split_id,
        period,
        favg(prediction) as mean,
        least(greatest(favg({{ probability('prediction') }}), 1e-12), 1 - 1e-12) as rate
    from {{ ref('int_models') }}
    inner join {{ ref('stg_predictions') }} using (model_id)
    where score_rank = 1 and period = 'test'
    group by all
),

predictions as (
    select split_id, period, row_id, naive, prediction
    from {{ ref('stg_naive_forecasts') }}
    inner join {{ ref('int_splits') }} using (study, window_id)

    union all

    select split_id, period, row_id, 'mean' as naive, if(is_class, ln(rate / (1 - rate)), mean) as prediction
    from {{ ref('int_scored_rows') }}
    inner join means using (split_id, period)
),

losses as (
    {{ block_losses(ref('int_scored_rows'), 'predictions', 'naive') }}
)

select study, window_id, losses.* replace ({{ significant('loss', 13) }} as loss)
from losses
inner join {{ ref('int_splits') }} using (split_id)
