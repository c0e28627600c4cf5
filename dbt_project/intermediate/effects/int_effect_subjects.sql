-- What can have a direction: a numeric feature, a level of a text against its other levels, or all the
-- features of one covariate together, along the values of the first of them.
with levels as (
    select study, feature_id, label
    from {{ ref('stg_feature_values') }}
    where value is not null or label is not null
    group by study, feature_id, label
    window same_feature as (partition by study, feature_id)
    qualify
        (label is not null or count(label) over same_feature = 0)
        and row_number() over (same_feature order by label is null, count(*) desc, label)
        <= {{ var('effect_levels') }}
),

variables as (
    select study, group_id as feature_id, feature_group as feature, list(feature_id) as feature_ids
    from {{ ref('stg_features') }}
    where group_size > 1
    group by study, group_id, feature_group
    having count(distinct variable) = 1 and bool_and(kind = 'covariate')
),

subjects as (
    select study, 'feature' as level, feature_id, feature, [feature_id] as feature_ids
    from {{ ref('stg_features') }}

    union all

    select study, 'group' as level, feature_id, feature, feature_ids
    from variables
)

select
    *,
    cast(row_number() over (order by study, level, feature_id, label) as integer) as subject_id,
    count(*) over (partition by study) as n_subjects
from subjects
inner join levels using (study, feature_id)
