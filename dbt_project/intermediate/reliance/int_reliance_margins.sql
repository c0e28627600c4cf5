{{ config(materialized="ephemeral") }}

-- A member that does without the variable is a counter-example, just as a refit within ε is.
with uses as (
    select set_id, window_id, variable, explanation_id, sum(value) > 0 as is_used
    from {{ ref('int_members') }}
    inner join {{ ref('int_importances') }} using (explanation_id)
    inner join {{ ref('stg_features') }} using (study, feature_id)
    where is_distinct and is_sound and level = 'feature'
    group by all
),

votes as (
    select set_id, window_id, variable, count_if(is_used) as n_using, count(*) > n_using as has_abstainer
    from uses
    group by set_id, window_id, variable
)

-- Validation rows decide who is within ε, and test rows, which chose nothing, give the margin.
select
    set_id, window_id, variable, family, exponent, test_rise, row_variance, degrees,
    pow(1 + eps, exponent) - 1 as allowed,
    val_rise <= allowed or coalesce(has_abstainer, false) as is_within,
    if(is_within, 0, coalesce(n_using, 0) / n_members) as support,
    test_rise - allowed as margin,
    null::double as training_error,
    null::double as shift,
    null::double as shift_variance,
    0 as shift_degrees,
    count(*) over (partition by set_id, window_id) as n_tried
from {{ ref('int_refit_rises') }}
inner join {{ ref('int_sets') }} using (study, engine)
inner join {{ ref('int_set_windows') }} using (set_id, window_id)
left join votes using (set_id, window_id, variable)
