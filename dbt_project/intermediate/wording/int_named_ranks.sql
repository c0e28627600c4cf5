{{ config(materialized="ephemeral") }}

select
    claims.*,
    described
from {{ ref('int_rank_claims') }} as claims
inner join {{ ref('int_sets') }} as sets using (set_id)
inner join {{ ref('int_names') }} as names
    on sets.study = names.study and claims.level = names.level and claims.feature = names.name
