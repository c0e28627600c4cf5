{{ config(materialized="ephemeral") }}

{% set limit = var('importance_ratio_limit') %}

with totals as (
    select distinct
        explanation_id,
        total_importance,
        n_rows is not null as has_rows
    from {{ ref('int_importances') }}
    where level = 'feature'
),

checked as (
    select
        explanation_id,
        study,
        engine,
        seed,
        window_id,
        method,
        total_importance,
        has_rows,
        additivity_error,
        {{ var('additivity_tolerance') }} * coalesce(prediction_std, 0)
        + coalesce(rounding_error, 0) as additivity_limit,
        case
            when status != 'done' then coalesce(reason, replace(status, '_', ' '))
            when total_importance is null then 'some of its values are not finite'
            when additivity_error > additivity_limit
                then printf(
                    'base value + SHAP misses the prediction by up to %.3g, where %.3g is allowed',
                    additivity_error, additivity_limit
                )
        end as fault
    from {{ ref('stg_explanations') }}
    inner join {{ ref('stg_models') }} using (model_id)
    left join totals using (explanation_id)
),

-- Explanations that are known to be broken, or are all zero, say nothing about the right size.
peers as (
    select
        study,
        engine,
        seed,
        window_id,
        method,
        median(total_importance) = 0 as is_mostly_zero,
        count(additivity_error) = count(*) as all_add_up,
        list(total_importance order by total_importance) filter (total_importance > 0) as sizes,
        sizes[(len(sizes) + 1) // 2] as lower_middle,
        sizes[len(sizes) // 2 + 1] as upper_middle
    from checked
    where fault is null
    group by study, engine, seed, window_id, method
),

-- Where two halves lie far apart, as two explanations can, the median sides with the larger. If all
-- add up to their predictions, neither half is suspect. Otherwise inflation is the known fault.
compared as (
    select
        checked.*,
        is_mostly_zero,
        total_importance / case
            when upper_middle <= {{ limit }} * lower_middle then (lower_middle + upper_middle) / 2
            when not all_add_up then lower_middle
            else least(greatest(total_importance, lower_middle), upper_middle)
        end as importance_ratio
    from checked
    left join peers using (study, engine, seed, window_id, method)
)

select
    explanation_id,
    total_importance,
    has_rows,
    additivity_limit,
    case when isfinite(importance_ratio) then importance_ratio end as importance_ratio,
    case
        when fault is not null then fault
        when total_importance = 0 and is_mostly_zero then null
        when total_importance = 0 then 'all of its values are 0, unlike most of its fit'
        when importance_ratio > {{ limit }} or importance_ratio * {{ limit }} < 1
            then printf('its total importance is %.3g times the median of its fit', importance_ratio)
    end as reason
from compared
