{{ config(materialized="ephemeral") }}

select
    set_id, seed, window_id, own.model, own.id_a,
    members.explanation_id as id_b
from {{ ref('int_own_models') }} as own
inner join {{ ref('int_sound_members') }} as members using (set_id, seed, window_id)
where own.fingerprint is distinct from members.fingerprint
