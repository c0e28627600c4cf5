with zoned as (
    select
        *,
        max(zone) over (partition by subject_id, split_id, segment_id) as n_zones
    from {{ ref('int_effect_rows') }}
),

ranges as (
    select
        subject_id,
        split_id,
        segment_id,
        n_zones,
        fsum(x * weight) filter (zone = 1) / fsum(weight) filter (zone = 1) as low_value,
        fsum(x * weight) filter (zone = n_zones) / fsum(weight) filter (zone = n_zones) as high_value,
        high_value - low_value as span,
        favg(x) filter (zone = 1) as plain_low,
        favg(x) filter (zone = n_zones) as plain_high,
        span / nullif(stddev_pop(x), 0) as span_in_deviations,
        avg(weight) as unit
    from zoned
    where n_zones > 1
    group by subject_id, split_id, segment_id, n_zones
)

select
    own.*,
    -- Whether the unweighted curve of all rows covers about the same values, and how to stretch it if so.
    case
        when
            own.n_zones = whole.n_zones
            and abs(own.low_value - whole.plain_low) + abs(own.high_value - whole.plain_high)
            <= least(own.span, whole.plain_high - whole.plain_low) / 2
            then own.span / (whole.plain_high - whole.plain_low)
    end as stretch
from ranges as own
left join ranges as whole
    on own.subject_id = whole.subject_id and own.split_id = whole.split_id and whole.segment_id = 0
