{{ config(materialized="replaced_view") }}

select
    study, window_id, series, centre, spread
from {{ source('raw', 'series_scales') }}
