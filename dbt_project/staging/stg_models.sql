{{ config(materialized="replaced_view") }}

select
    model_id, study, engine, seed, window_id, model, family, prediction_hash, failure
from {{ source('raw', 'models') }}
where left_out is null
