{{ config(materialized="ephemeral") }}

with rivals as (
    select * from {{ ref('int_own_rivals') }}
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
        set_id, model, window_id,
        {{ ordered('avg', 'spearman') }} as mean_spearman,
        count(spearman) as n_pairs
    from rivals
    inner join agreement using (id_a, id_b)
    group by all
),

among_members as (
    select
        set_id, model, window_id,
        {{ ordered('avg', 'spearman') }} as members_spearman
    from rivals as a
    inner join rivals as b using (set_id, seed, window_id, model)
    inner join {{ ref('int_explanation_pairs') }} as known on a.id_b = known.id_a and b.id_b = known.id_b
    where known.level = 'feature'
    group by all
)

select *
from with_members
full join among_members using (set_id, model, window_id)
