with votes as (
    select pool_id, window_id, explanation_id, level, feature_id, feature, rank, share
    from {{ ref('int_voters') }}
    inner join {{ ref('int_importances') }} using (explanation_id)
),

-- Features that most members put on top come first by median rank, whatever the others do. So
-- every claim that could hold is about the first few of this one order.
places as (
    select
        pool_id,
        level,
        feature_id,
        feature,
        row_number() over (
            partition by pool_id, level
            order by median(rank), avg(rank), round(favg(share), 12) desc, feature_id
        ) as place
    from votes
    group by pool_id, level, feature_id, feature
),

cuts as (
    select
        pool_id,
        level,
        window_id,
        explanation_id,
        place,
        coalesce(share, 0) as share,
        max(rank) over (chart rows unbounded preceding)
        < min(rank) over (chart rows between 1 following and unbounded following) as agrees
    from votes
    inner join places using (pool_id, level, feature_id)
    window chart as (partition by pool_id, level, explanation_id order by place)
),

orders as (
    select
        *,
        bool_and(agrees) over (partition by pool_id, level, explanation_id order by place)
            as agrees_in_order
    from cuts
),

sizes as (
    select pool_id, window_id, count_if(is_member) as n_members
    from {{ ref('int_voters') }}
    group by all
)

-- A member without a sound explanation might have disagreed, so it counts as one that does.
select
    pool_id,
    level,
    window_id,
    place,
    feature_id,
    feature,
    {{ ordered('avg', 'share') }} as share,
    count(*) filter (agrees) / n_members as support,
    count(*) filter (agrees_in_order) / n_members as support_in_order
from orders
inner join places using (pool_id, level, place)
inner join sizes using (pool_id, window_id)
group by pool_id, level, window_id, place, feature_id, feature, n_members
