with blocks as (
    select * from {{ ref('int_skill_blocks') }}
),

naives as (
    select study, window_id, naive, metric, {{ ordered('sum', 'weight * loss') }} as window_loss
    from blocks
    inner join {{ source('raw', 'studies') }} using (study)
    where naive is not null
    group by all
),

best_naives as (
    select * from naives
    qualify row_number() over (partition by study, window_id order by window_loss, naive) = 1
),

rivals as (
    select *, true as is_best from best_naives
    union all
    select *, false as is_best from naives
    where metric = 'ic' and naive = 'mean'
),

gains as (
    select
        study,
        models.engine,
        metric,
        is_best,
        window_id,
        rivals.naive,
        models.weight,
        (theirs.loss - models.loss) / if(metric = 'ic', 1, nullif(window_loss, 0)) as gain
    from rivals
    inner join blocks as theirs using (study, window_id, naive)
    inner join blocks as models using (study, window_id, block)
    where models.engine is not null
),

windows as (
    select
        study,
        engine,
        metric,
        is_best,
        window_id,
        naive,
        -- A naive forecast without any error cannot be beaten.
        coalesce({{ ordered('sum', 'weight * gain') }}, 0) as window_gain,
        list({ 'weight': weight, 'gain': coalesce(gain, 0) } order by weight, gain) as parts
    from gains
    group by study, engine, metric, is_best, window_id, naive
),

-- Blocks scatter about the mean of all windows, so skill that comes and goes counts as noise.
pooled as (
    select
        study,
        engine,
        metric,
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

tested as (
    select
        *,
        len(all_parts) as n_blocks,
        sqrt(
            list_sum([pow(part.weight * (part.gain - mean_gain), 2) for part in all_parts])
            * n_blocks / nullif(n_blocks - 1, 0)
        ) / n_windows as gain_error,
        mean_gain - {{ standard_errors('skill_errors', 'n_blocks - 1') }} * gain_error as sure_gain,
        {{ gain_as_skill('mean_gain') }} as skill,
        {{ gain_as_skill('sure_gain') }} as skill_low,
        {{ gain_as_skill('least_gain') }} as worst_window_skill,
        case
            when skill < if(metric = 'ic', {{ var('min_ic_gain') }}, {{ var('min_skill') }}) then 'small'
            when least_gain <= 0 then 'one_window'
            when coalesce(sure_gain, 0) <= 0 then 'noisy'
        end as shortfall
    from pooled
)

select
    study,
    engine,
    naives,
    skill,
    skill_low,
    worst_window_skill,
    first(shortfall) over telling as skill_shortfall,
    first(worst_window) over telling as worst_window
from tested
window telling as (partition by study, engine order by shortfall is null, not is_best)
qualify is_best
