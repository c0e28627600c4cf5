-- A user's own model is compared with the members of its fit, whether or not it is one of them.
with own as (
    select * from {{ ref('int_own_models') }}
),

sides as (
    select set_id, model, window_id, true as is_own, id_a as id from own
    union all
    select set_id, model, window_id, false as is_own, id_b as id from {{ ref('int_own_rivals') }}
),

mean_ranks as (
    select
        set_id, model, window_id, is_own, feature,
        avg(rank) as mean_rank,
        avg(share) as mean_share
    from sides
    inner join {{ ref('int_importances') }} on id = explanation_id and level = 'feature'
    group by all
),

leaders as (
    select * from mean_ranks
    qualify {{ carries_weight('mean_share', 'set_id, model, window_id, is_own') }}
),

tops as (
    select
        set_id, model, window_id,
        list(feature order by mean_rank, feature) filter (is_own) as own_order,
        list(feature order by mean_rank, feature) filter (not is_own) as members_order
    from leaders
    group by all
),

windows as (
    select
        set_id, model, window_id,
        {{ ordered('avg', 'gap') }} as gap,
        {{ ordered('avg', 'skill') }} as skill,
        bool_and(is_member) as is_member,
        min(reason) as reason
    from own
    group by all
)

select
    study,
    engine,
    method,
    eps,
    model,
    window_id,
    gap,
    skill,
    is_member,
    mean_spearman,
    members_spearman,
    coalesce(n_pairs, 0) as n_pairs,
    own_order[:{{ var('verdict_depth') }}] as leaders,
    members_order[:{{ var('verdict_depth') }}] as members_leaders,
    reason,
    set_id
from windows
inner join {{ ref('int_sets') }} using (set_id)
left join {{ ref('int_own_agreement') }} using (set_id, model, window_id)
left join tops using (set_id, model, window_id)
