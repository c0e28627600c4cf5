{{ config(materialized="ephemeral") }}

-- Validation picks the model of each fit that is judged: the best on test rows would beat a naive forecast
-- by luck alone.
with blocks as (
    select
        study,
        engine,
        window_id,
        block,
        sum(n_units) / sum(sum(n_units)) over (partition by study, engine, window_id) as weight,
        {{ ordered('avg', 'losses.loss') }} as loss
    from {{ ref('int_models') }}
    inner join {{ ref('int_model_losses') }} as losses using (model_id, metric)
    where score_rank = 1 and period = 'test'
    group by study, engine, window_id, block
),

-- A gain such as the IC must also exceed the 0 of a constant.
rivals as (
    select * from {{ ref('int_rivals') }}
    where is_best

    union all

    select * replace (false as is_best) from {{ ref('int_rivals') }}
    where is_gain and naive = 'mean'
),

gains as (
    select
        study, engine, exponent, is_gain, is_best, window_id, naive,
        weight,
        (theirs.loss - blocks.loss) / if(is_gain, 1, nullif(window_loss, 0)) as gain
    from rivals
    inner join {{ ref('int_naive_losses') }} as theirs using (study, window_id, naive, metric)
    inner join blocks using (study, window_id, block)
    where period = 'test'
)

select
    study, engine, exponent, is_gain, is_best, window_id, naive,
    -- A naive forecast without any error cannot be beaten.
    coalesce({{ ordered('sum', 'weight * gain') }}, 0) as window_gain,
    list({ 'weight': weight, 'gain': coalesce(gain, 0) } order by weight, gain) as parts
from gains
group by study, engine, exponent, is_gain, is_best, window_id, naive
