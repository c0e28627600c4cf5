{{ config(materialized="ephemeral") }}

select
    a.set_id,
    b.set_id as set_id_b,
    a.study,
    a.engine,
    a.seed,
    a.window_id,
    a.method,
    a.eps,
    b.engine as engine_b,
    a.family = b.family as same_family,
    a.is_best and b.is_best as both_best,
    a.is_distinct and b.is_distinct as both_distinct,
    pairs.*
from {{ ref('int_explanation_pairs') }} as pairs
inner join {{ ref('int_sound_members') }} as a on pairs.id_a = a.explanation_id
inner join {{ ref('int_sound_members') }} as b on pairs.id_b = b.explanation_id and a.eps = b.eps
