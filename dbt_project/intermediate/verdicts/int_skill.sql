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
        study,
        engine,
        exponent,
        is_gain,
        is_best,
        window_id,
        naive,
        weight,
        (theirs.loss - blocks.loss) / if(is_gain, 1, nullif(window_loss, 0)) as gain
    from rivals
    inner join {{ ref('int_naive_losses') }} as theirs using (study, window_id, naive, metric)
    inner join blocks using (study, window_id, block)
    where period = 'test'
),

windows as (
    select
        study,
        engine,
        exponent,
        is_gain,
        is_best,
        window_id,
        naive,
        -- A naive forecast without any error cannot be beaten.
        coalesce({{ ordered('sum', 'weight * gain') }}, 0) as window_gain,
        list({ 'weight': weight, 'gain': coalesce(gain, 0) } order by weight, gain) as parts
    from gains
    group by study, engine, exponent, is_gain, is_best, window_id, naive
),

-- Blocks scatter about the mean of all windows, so skill that comes and goes counts as noise.
pooled as (
    select
        study,
        engine,
        exponent,
        is_gain,
        is_best,
        list_sort(list(distinct naive)) as naives,
        {{ ordered('avg', 'window_gain') }} as mean_gain,
        min(window_gain) as least_gain,
        first(window_id order by window_gain, window_id) as worst_window,
        count(*) as n_windows,
        flatten(list(parts order by window_gain)) as all_parts
    from windows
    group by all
),

-- Random splits learn from each other's test rows, so their luck is shared. This is Nadeau and Bengio's
-- allowance for that.
overlaps_of_splits as (
    select study, 1 + sum(n_test / n_train) as inflation
    from {{ ref('stg_windows') }}
    inner join {{ ref('stg_studies') }} using (study)
    where splitting = 'random'
    group by all
),

with_overlap as (
    select pooled.*, inflation
    from pooled
    left join overlaps_of_splits using (study)
),

tested as (
    select
        *,
        len(all_parts) as n_blocks,
        sqrt(
            list_sum([pow(part.weight * (part.gain - mean_gain), 2) for part in all_parts])
            * n_blocks / nullif(n_blocks - 1, 0) * coalesce(inflation, 1)
        ) / n_windows as gain_error,
        mean_gain - {{ standard_errors(var('skill_errors'), 'n_blocks - 1') }} * gain_error as sure_gain,
        {{ gain_as_skill('mean_gain') }} as skill,
        {{ gain_as_skill('sure_gain') }} as skill_low,
        {{ gain_as_skill('least_gain') }} as worst_window_skill,
        case
            when skill < if(is_gain, {{ var('min_ic_gain') }}, {{ var('min_skill') }}) then 'small'
            when least_gain <= 0 then 'one_window'
            when coalesce(sure_gain, 0) <= 0 then 'noisy'
        end as shortfall
    from with_overlap
)

select
    study,
    engine,
    naives,
    skill,
    skill_low,
    worst_window_skill,
    first(shortfall) over telling as skill_shortfall,
    first(worst_window) over telling as worst_window,
    first(worst_window_skill) over telling as skill_there
from tested
window telling as (partition by study, engine order by shortfall is null, not is_best)
qualify is_best
