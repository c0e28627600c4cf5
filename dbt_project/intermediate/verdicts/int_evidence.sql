with block_counts as (
    select explanation_id, count(distinct block) as n_blocks
    from {{ ref('int_block_importances') }}
    where segment_id = 0
    group by all
),

members as (
    select
        set_id,
        window_id,
        count(*) as n_members,
        count(*) filter (is_sound) as n_sound,
        list(family) filter (is_sound) as families,
        bool_and(has_rows) filter (is_sound) as has_rows,
        min(n_blocks) filter (is_sound) as n_blocks
    from {{ ref('int_members') }}
    left join block_counts using (explanation_id)
    where is_distinct
    group by all
),

fits as (
    select set_id, max(n_sound) as most_sound_in_fit
    from {{ ref('int_set_sizes') }}
    group by all
),

-- A window without a member counts against the evidence.
sets as (
    select
        sets.*,
        count(*) as n_windows,
        cast(coalesce(sum(n_members), 0) as bigint) as n_members,
        cast(coalesce(sum(n_sound), 0) as bigint) as n_sound,
        min(coalesce(members.n_sound, 0)) as fewest_sound,
        min(members.n_sound / members.n_members) as least_coverage,
        min(n_blocks) as fewest_blocks,
        bool_and(coalesce(has_rows, false)) as has_rows,
        list_sort(list_distinct(flatten(list(families)))) as families
    from {{ ref('int_sets') }} as sets
    inner join {{ ref('int_splits') }} using (study)
    left join members using (set_id, window_id)
    group by all
)

select
    sets.*,
    skills.* exclude (study, engine),
    source,
    source = 'trained' as is_trained,
    task,
    coalesce(splitting = 'random', false) as is_timeless,
    metric,
    is_gain,
    settings,
    case
        when leak is not null then leak
        when skill_shortfall is not null then 'no_skill'
        when n_windows < 2 then 'one_window'
        when fewest_sound < {{ var('min_members') }} then 'few_members'
        when most_sound_in_fit < 2 then 'lone_members'
        when least_coverage < {{ var('min_support') }} then 'unexplained'
        when fewest_blocks < 2 then 'short_test'
        when is_trained and skill is null then 'unscored'
    end as obstacle
from sets
inner join {{ ref('stg_studies') }} using (study)
inner join {{ ref('stg_metrics') }} using (metric)
left join fits using (set_id)
left join {{ ref('int_outdated_studies') }} using (study)
left join {{ ref('int_skill') }} as skills using (study, engine)
