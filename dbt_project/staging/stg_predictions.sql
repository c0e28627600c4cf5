{{ config(materialized="replaced_view") }}

select
    model_id, period, row_id, prediction
from {{ source('raw', 'predictions') }}
