with members as (
    select explanation_id, split_id
    from {{ ref('int_explanations') }}
    inner join {{ ref('int_splits') }} using (study, window_id)
    where is_sound and min_eps is not null and not is_copy
),

cells as (
    {{ effect_cells('members') }}
),

zones as materialized (
    select
        explanation_id, subject_id, split_id, segment_id, zone,
        fsum(weight * value) / fsum(weight) as weighted,
        favg(value) as plain
    from cells
    group by all
),

-- Where a feature's effect depends on another, its SHAP values get only half of that dependence. So what
-- sets some rows' curve apart from that of all rows is doubled.
points as (
    select
        own.explanation_id,
        own.subject_id,
        own.split_id,
        own.segment_id,
        own.zone,
        n_zones,
        if(stretch is null, own.weighted, 2 * own.weighted - stretch * whole.plain) as point
    from zones as own
    inner join {{ ref('int_effect_ranges') }} using (subject_id, split_id, segment_id)
    left join zones as whole
        on
            own.explanation_id = whole.explanation_id and own.subject_id = whole.subject_id
            and own.zone = whole.zone and whole.segment_id = 0
),

curves as (
    select
        explanation_id, subject_id, split_id, segment_id, n_zones,
        {% for zone in range(1, var('effect_zones') | int + 1) %}
            max(point) filter (zone = {{ zone }}) as point_{{ zone }},
        {% endfor %}
        arg_max(point, zone) as last_point,
        count(point) as n_points
    from points
    group by all
),

walked as (
    select
        *,
        last_point - point_1 as effect,
        0
        {% for zone in range(2, var('effect_zones') | int + 1) %}
            + coalesce(abs(point_{{ zone }} - point_{{ zone - 1 }}), 0)
        {% endfor %}
            as travel,
        -- How far the curve goes against its overall direction, as a part of how far it goes along it.
        (travel - abs(effect)) / nullif(travel + abs(effect), 0) as reversal
    from curves
    where n_points = n_zones
)

select
    explanation_id,
    subject_id,
    split_id,
    segment_id,
    {{ significant('effect', 10) }} as effect,
    case
        when travel < 1e-12 * (1 + abs(point_1)) then 'none'
        when reversal > {{ var('max_reversal') }} then 'bends'
        when effect > 0 then 'raises'
        else 'lowers'
    end as direction
from walked
