-- Blocks scatter about the mean of all windows, so skill that comes and goes counts as noise.
with pooled as (
    select
        study, engine, exponent, is_gain, is_best,
        list_sort(list(distinct naive)) as naives,
        {{ ordered('avg', 'window_gain') }} as mean_gain,
        min(window_gain) as least_gain,
        first(window_id order by window_gain, window_id) as worst_window,
        count(*) as n_windows,
        flatten(list(parts order by window_gain)) as all_parts
    from {{ ref('int_window_gains') }}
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
