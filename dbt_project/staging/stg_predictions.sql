{{ config(materialized="view") }}

select
    model_id, period, row_id, prediction
from {{ source('raw', 'predictions') }}
