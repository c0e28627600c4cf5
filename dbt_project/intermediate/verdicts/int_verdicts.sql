{{ config(materialized="ephemeral") }}

{% set depth = var('verdict_depth') %}

with claims as (
    select
        *,
        -- The last feature has none to beat.
        least({{ depth }}, n_features - 1, greatest(1, max(position) filter (carries_weight) over ranking))
            as needed_depth
    from {{ ref('int_chart_claims') }}
    window ranking as (partition by set_id, level)
),

tops as (
    select
        set_id,
        level,
        needed_depth,
        n_features,
        count(*) filter (position <= needed_depth and not holds_in_order) = 0 and bool_or(carries_weight)
            as is_stable,
        bool_or(position <= {{ depth }} and holds) as has_claim,
        count(*) filter (position <= needed_depth and not holds) = 0 as each_cut_holds,
        bool_or(position <= needed_depth and objection = 'drift') as has_drifted,
        min(drift_window) filter (position <= needed_depth and objection = 'drift') as drift_window,
        arg_min(drifted_pair, position) filter (position <= needed_depth and objection = 'drift')
            as drifted_pair,
        first(objection order by position) as first_objection
    from claims
    group by all
),

sources as (
    select
        set_id,
        'feature' as level,
        first(source order by round(mean_spearman, 9), source) as least_agreeing,
        case
            when is_period_larger then 'period'
            when not is_period_larger and least_agreeing = 'window' then 'refit'
            else least_agreeing
        end as main_source
    from {{ ref('int_disagreement_sources') }}
    left join {{ ref('int_window_parts') }} using (set_id)
    where mean_spearman < 1 - 1e-9 and source not in ('refit', 'period')
    group by set_id, is_period_larger
)

select
    *,
    case
        when obstacle = 'no_skill' then 'no_skill'
        when obstacle is not null then 'insufficient_evidence'
        when is_stable then 'stable'
        when has_claim then 'partly_stable'
        else 'unstable'
    end as verdict
from {{ ref('int_evidence') }}
cross join (values ('feature'), ('group')) as levels (level)
left join tops using (set_id, level)
left join sources using (set_id, level)
-- Groups are summed in each row, so importances without rows have none.
where level = 'feature' or has_rows or is_trained
