-- Segment 0 is all rows.
with named as (
    select distinct study, segment_column, segment_value
    from {{ ref('stg_segments') }}
    where is_judged
)

select
    *,
    segment_column || '=' || segment_value as segment,
    cast(row_number() over (partition by study order by segment_column, segment_value) as integer)
        as segment_id,
    count(*) over (partition by study) as n_segments
from named

union all by name

select study, 'all' as segment, 0 as segment_id, 1 as n_segments
from {{ ref('stg_studies') }}
