{{ config(materialized="replaced_view") }}

select
    study, engine, seed, window_id, data_hash, settings, versions, fit_seconds, explain_seconds,
    finished_at
from {{ source('raw', 'fits') }}
