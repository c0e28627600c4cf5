{{ config(materialized="view") }}

select
    study, window_id, period, row_id, series, "time", step, actual
from {{ source('raw', 'rows') }}
