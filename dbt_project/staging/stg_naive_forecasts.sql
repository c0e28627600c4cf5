{{ config(materialized="replaced_view") }}

select
    study, window_id, period, row_id, naive, prediction
from {{ source('raw', 'naive_forecasts') }}
