{{ config(materialized="ephemeral") }}

with stretches as (
    select
        set_id,
        level,
        stretch,
        list(described order by position) as names,
        min(position) as first_position,
        bool_or(holds) as is_closed,
        bool_or(carries_weight) as carries_weight,
        arg_max(support, position) as support,
        max(n_features) as n_features
    from {{ ref('int_named_ranks') }}
    where among = 'all' and segment_id = 0
    group by all
)

select
    set_id,
    level,
    stretch,
    names,
    support,
    is_closed and len(names) <= 6 as is_listed,
    case
        when n_features = 1 then 'only_one'
        when stretch = 1 and len(names) = 1 then 'one_leads'
        when stretch = 1 then if(is_listed, 'several_lead', null)
        when not carries_weight then 'rest_carry_little'
        when len(names) = 1 then if(stretch = 2, 'one_is_next', 'one_follows')
        when is_listed then if(stretch = 2, 'several_are_next', 'several_follow')
        else 'rest_have_no_order'
    end as code
from stretches
where first_position <= {{ var('verdict_depth') }}
qualify carries_weight or lag(carries_weight, 1, true) over (partition by set_id, level order by stretch)
