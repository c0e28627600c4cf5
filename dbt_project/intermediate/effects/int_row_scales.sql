{{ config(materialized="replaced_view") }}

select study, window_id, row_id, series, "time", row_key, is_extra, centre, spread
from {{ ref('stg_rows') }}
left join {{ ref('stg_series_scales') }} using (study, window_id, series)
where period = 'test'
