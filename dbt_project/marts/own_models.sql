-- A user's own model is compared with the members of its fit, whether or not it is one of them.
with own as (
    select * from {{ ref('int_own_models') }}
),

rivals as (
    select
        study, engine, seed, window_id, method, eps, own.model, own.id_a,
        members.explanation_id as id_b
    from own
    inner join {{ ref('int_sound_members') }} as members using (study, engine, seed, window_id, method, eps)
    inner join {{ ref('int_explanations') }} as theirs using (explanation_id)
    where own.fingerprint is distinct from theirs.fingerprint
),

pairs as (
    select distinct id_a, id_b from rivals
    where id_a is not null
),

rankings as (
    select explanation_id as id, level, feature_id, rank
    from {{ ref('int_importances') }}
    where level = 'feature' and id in (select unnest([id_a, id_b]) from pairs)
),

agreement as (
    {{ rank_agreement('rankings', 'pairs') }}
),

with_members as (
    select
        study, engine, method, eps, model, window_id,
        {{ ordered('avg', 'spearman') }} as mean_spearman,
        count(spearman) as n_pairs
    from rivals
    inner join agreement using (id_a, id_b)
    group by all
),

among_members as (
    select
        study, engine, method, eps, model, window_id,
        {{ ordered('avg', 'spearman') }} as members_spearman
    from rivals as a
    inner join rivals as b using (study, engine, seed, window_id, method, eps, model)
    inner join {{ ref('int_explanation_pairs') }} as known on a.id_b = known.id_a and b.id_b = known.id_b
    where known.level = 'feature'
    group by all
),

sides as (
    select study, engine, method, eps, model, window_id, true as is_own, id_a as id from own
    union all
    select study, engine, method, eps, model, window_id, false as is_own, id_b as id from rivals
),

mean_ranks as (
    select study, engine, method, eps, model, window_id, is_own, feature, avg(rank) as mean_rank
    from sides
    inner join {{ ref('int_importances') }} on id = explanation_id and level = 'feature'
    group by all
),

tops as (
    select
        study, engine, method, eps, model, window_id,
        list(feature order by mean_rank, feature) filter (is_own) as own_order,
        list(feature order by mean_rank, feature) filter (not is_own) as members_order
    from mean_ranks
    group by all
),

windows as (
    select
        study, engine, method, eps, model, window_id,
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
    reason
from windows
left join with_members using (study, engine, method, eps, model, window_id)
left join among_members using (study, engine, method, eps, model, window_id)
left join tops using (study, engine, method, eps, model, window_id)
