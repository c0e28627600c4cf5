{{ config(materialized="replaced_view") }}

select
    study, window_id, period, row_id, series, "time", step, actual, row_key,
    coalesce(is_extra, false) as is_extra
from {{ source('raw', 'rows') }}
