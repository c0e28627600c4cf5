with votes as (
    select set_id, window_id, explanation_id, level, feature_id, feature, rank, share
    from {{ ref('int_members') }}
    inner join {{ ref('int_importances') }} using (explanation_id)
    where is_distinct and is_sound
),

-- Features that most members put on top come first by median rank, whatever the others do. So
-- every claim that could hold is about the first few of this one order.
positions as (
    select
        set_id,
        level,
        feature_id,
        feature,
        row_number() over (
            partition by set_id, level
            order by median(rank), avg(rank), round(favg(share), 12) desc, feature_id
        ) as position
    from votes
    group by set_id, level, feature_id, feature
),

cuts as (
    select
        set_id,
        level,
        window_id,
        explanation_id,
        position,
        coalesce(share, 0) as share,
        max(rank) over (chart rows unbounded preceding)
        < min(rank) over (chart rows between 1 following and unbounded following) as agrees
    from votes
    inner join positions using (set_id, level, feature_id)
    window chart as (partition by set_id, level, explanation_id order by position)
),

orders as (
    select
        *,
        bool_and(agrees) over (partition by set_id, level, explanation_id order by position)
            as agrees_in_order
    from cuts
),

sizes as (
    select set_id, window_id, count_if(is_distinct) as n_members
    from {{ ref('int_members') }}
    group by all
)

-- A member without a sound explanation might have disagreed, so it counts as one that does.
select
    set_id,
    level,
    window_id,
    position,
    feature_id,
    feature,
    {{ ordered('avg', 'share') }} as share,
    count(*) filter (agrees) / n_members as support,
    count(*) filter (agrees_in_order) / n_members as support_in_order
from orders
inner join positions using (set_id, level, position)
inner join sizes using (set_id, window_id)
group by set_id, level, window_id, position, feature_id, feature, n_members
