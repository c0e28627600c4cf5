{{ config(materialized="replaced_view") }}

select
    study, name, window_id, first_window_id, test_end, holds, support, objection, message,
    claim, signed_at, data_hash, withdrawn_at
from {{ ref('stg_claim_checks') }}
