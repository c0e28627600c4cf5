{{ config(tags='guard') }}

with upheld as (
    select set_id, min(depth) as least_depth, count(*) filter (support < {{ var('min_support') }}) as n_weak
    from {{ ref('top_claims') }}
    where holds
    group by all
)

select set_id
from {{ ref('int_sets') }}
left join {{ ref('verdicts') }} using (set_id)
left join upheld using (set_id)
group by set_id, least_depth, n_weak
having
    count(*) != 1 or count(verdict) != 1 or min(coalesce(reason, '')) = '' or n_weak > 0
    or (min(verdict) in ('no_skill', 'insufficient_evidence') and least_depth is not null)
    or (min(verdict) = 'unstable' and least_depth <= {{ var('verdict_depth') }})
    or (min(verdict) = 'partly_stable' and least_depth is null)
