-- The explained rows of each window and segment, cut into equally filled zones of a subject's values.
-- Equal values stay together. A row weighs as much as a unit of its series is in the target's units.
with valued as (
    select
        subject_id,
        split_id,
        segment_id,
        row_id,
        block,
        coalesce(spread, 1) as weight,
        case
            when subjects.label is null then given.value
            else cast(given.label is not distinct from subjects.label as double)
        end as x
    from {{ ref('int_effect_subjects') }} as subjects
    inner join {{ ref('stg_feature_values') }} as given using (study, feature_id)
    inner join {{ ref('int_splits') }} using (study, window_id)
    inner join {{ ref('int_segment_rows') }} using (split_id, row_id)
    left join {{ ref('int_row_scales') }} using (study, window_id, row_id)
    where segment_id >= 0 and x is not null
),

placed as (
    select
        *,
        floor(
            {{ var('effect_zones') }} * (rank() over by_value - 1 + count(*) over by_value) / 2
            / count(*) over same_rows
        ) as quantile
    from valued
    window
        same_rows as (partition by subject_id, split_id, segment_id),
        by_value as (same_rows order by x)
)

select
    * exclude (quantile),
    cast(dense_rank() over (partition by subject_id, split_id, segment_id order by quantile) as integer)
        as zone
from placed
