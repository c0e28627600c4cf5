-- Test losses by block of time, of the naive forecasts and of each fit's best model. Validation
-- picks that model: the best on test rows would beat a naive forecast by luck alone.
with judged as (
    select study, engine, window_id, model_id, row_id, prediction
    from {{ ref('int_models') }}
    inner join {{ source('raw', 'predictions') }} using (model_id)
    where score_rank = 1
),

means as (
    select study, window_id, favg(prediction) as naive_mean
    from judged
    group by all
),

forecasts as (
    select study, engine, window_id, model_id, row_id, null as naive, prediction as forecast
    from judged

    {% for naive in ['last', 'seasonal', 'median', 'mean'] %}
        union all by name

        select study, window_id, row_id, '{{ naive }}' as naive, naive_{{ naive }} as forecast
        from {{ source('raw', 'test_rows') }}
        inner join means using (study, window_id)
    {% endfor %}
),

scored as not materialized (
    select forecasts.*, metric, block, step, actual
    from forecasts
    inner join {{ source('raw', 'studies') }} using (study)
    inner join {{ source('raw', 'test_rows') }} using (study, window_id, row_id)
    inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
    -- On skewed noise any constant near the mean has a lower RMSE than the median. A constant also
    -- has an IC of 0.
    where naive is distinct from 'mean' or metric != 'mae'
),

ranked as (
    select
        *,
        {% for column in ['actual', 'forecast'] %}
            rank() over (same_date order by {{ column }})
            + count(*) over (same_date order by {{ column }}) as {{ column }}_rank,
        {% endfor %}
        count(*) over same_date as n_series
    from scored
    where metric = 'ic'
    window same_date as (partition by study, window_id, model_id, naive, step)
),

losses as (
    select
        study, engine, window_id, naive, block,
        pow(abs(forecast - actual), if(metric = 'rmse', 2, 1)) as loss
    from scored
    where metric != 'ic'

    union all

    select
        study, engine, window_id, naive, block,
        if(var_pop(forecast_rank) > 0, -corr(actual_rank, forecast_rank), 0) as loss
    from ranked
    where n_series >= 3
    group by study, engine, window_id, model_id, naive, block, step
    having var_pop(actual_rank) > 0
)

select
    study,
    engine,
    window_id,
    naive,
    block,
    count(*) / sum(count(*)) over (partition by study, engine, window_id, naive) as weight,
    {{ significant('favg(loss)', 11) }} as loss
from losses
group by study, engine, window_id, naive, block
