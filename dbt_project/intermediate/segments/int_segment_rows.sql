-- Rows that were explained only to fill a small segment would bias the figures for all rows.
select split_id, row_id, block, if(is_extra, -1, 0) as segment_id
from {{ ref('int_blocks') }}

union all

select split_id, row_id, block, segment_id
from {{ ref('stg_segments') }}
inner join {{ ref('int_segments') }} using (study, segment_column, segment_value)
inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
