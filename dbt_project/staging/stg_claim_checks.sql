{{ config(materialized="replaced_view") }}

select
    study, name, claim, data_hash, signed_at, withdrawn_at,
    window_id, first_window_id, test_end, holds, support, objection, message
from {{ source('raw', 'claim_checks') }}
inner join {{ source('raw', 'signed_claims') }} using (study, name, signed_at)
