with scopes as (
    select scope_id, set_id, level, segment_id, unnest(feature_ids) as feature_id
    from {{ ref('int_scopes') }}
),

votes as (
    select
        scope_id, set_id, window_id, explanation_id, feature_id, feature, share,
        (rank() over chart + count(*) over chart) / 2 as rank
    from {{ ref('int_members') }}
    inner join {{ ref('int_segment_importances') }} as importances using (explanation_id)
    inner join scopes using (set_id, level, segment_id, feature_id)
    where is_distinct and is_sound
    window chart as (partition by scope_id, explanation_id order by importances.rank)
),

-- Features that most members put on top come first by median rank, whatever the others do. So
-- every claim that could hold is about the first few of this one order.
positions as (
    select
        scope_id,
        feature_id,
        feature,
        row_number() over (
            partition by scope_id order by median(rank), avg(rank), round(favg(share), 12) desc, feature_id
        ) as position
    from votes
    group by scope_id, feature_id, feature
),

-- A member agrees with a cut if it ranks all that lie before it strictly above the rest.
cuts as (
    select
        scope_id,
        set_id,
        window_id,
        explanation_id,
        position,
        coalesce(share, 0) as share,
        -- n ranks add up to this only if they are the first n, with no tie across the cut.
        sum(rank) over chart = position * (position + 1) / 2 as agrees,
        bool_and(rank = position) over chart as agrees_in_order
    from votes
    inner join positions using (scope_id, feature_id)
    window chart as (partition by scope_id, explanation_id order by position)
)

-- A member without a sound explanation might have disagreed, so it counts as one that does.
select
    scope_id,
    window_id,
    position,
    feature_id,
    feature,
    {{ ordered('avg', 'share') }} as share,
    count(*) filter (agrees) / n_members as support,
    count(*) filter (agrees_in_order) / n_members as support_in_order
from cuts
inner join positions using (scope_id, position)
inner join {{ ref('int_set_windows') }} using (set_id, window_id)
group by scope_id, window_id, position, feature_id, feature, n_members
