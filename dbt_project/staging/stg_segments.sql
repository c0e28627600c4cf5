{{ config(materialized="replaced_view") }}

select
    study, window_id, row_id, segment_column, segment_value, is_judged
from {{ source('raw', 'segments') }}
