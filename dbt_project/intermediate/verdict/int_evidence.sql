with block_counts as (
    select explanation_id, count(distinct block) as n_blocks
    from {{ ref('int_block_importances') }}
    group by all
),

windows as (
    select
        pool_id,
        study,
        engine,
        method,
        eps,
        window_id,
        count_if(is_member) as n_members,
        count(explanation_id) as n_sound,
        max(n_sound_in_fit) as n_sound_in_fit,
        list(family) filter (explanation_id is not null) as families,
        count_if(has_rows) as n_with_rows,
        min(n_blocks) as n_blocks
    from {{ ref('int_voters') }}
    left join block_counts using (explanation_id)
    group by all
),

pools as (
    select
        pool_id,
        study,
        engine,
        method,
        eps,
        count(*) as n_windows,
        cast(sum(n_members) as bigint) as n_members,
        cast(sum(n_sound) as bigint) as n_sound,
        min(n_sound) as fewest_sound,
        min(n_sound / nullif(n_members, 0)) as least_coverage,
        max(n_sound_in_fit) as most_sound_in_fit,
        min(n_blocks) as fewest_blocks,
        bool_and(coalesce(n_with_rows, 0) = n_sound and n_sound > 0) as has_rows,
        list_sort(list_distinct(flatten(list(families)))) as families
    from windows
    group by all
)

select
    pools.*,
    skills.* exclude (study, engine),
    source = 'trained' as is_trained,
    metric,
    settings,
    case
        when skill_shortfall is not null then 'no_skill'
        when n_windows < 2 then 'one_window'
        when fewest_sound < {{ var('min_members') }} then 'few_members'
        when most_sound_in_fit < 2 then 'lone_members'
        when least_coverage < {{ var('min_support') }} then 'unexplained'
        when fewest_blocks < 2 then 'short_test'
        when is_trained and skill is null then 'unscored'
    end as obstacle
from pools
inner join {{ source('raw', 'studies') }} using (study)
left join {{ ref('int_skill') }} as skills using (study, engine)
