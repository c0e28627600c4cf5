{{ config(materialized="replaced_view") }}

select model_id, study, engine, seed, window_id, family, left_out
from {{ source('raw', 'models') }}
where left_out is not null
