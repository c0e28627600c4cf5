-- What sentences and charts call each feature, group and variable.
with templates as (
    {{ sentences() }}
),

wholes as (
    {% for level, column in [('group', 'feature_group'), ('variable', 'variable')] %}
        select
            study,
            '{{ level }}' as level,
            {{ column }} as name,
            bool_and(kind = 'target_lag') as is_target,
            bool_and(kind = 'calendar') as is_calendar
        from {{ ref('stg_features') }}
        group by all
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

names as (
    select study, 'feature' as level, feature as name, description
    from {{ ref('stg_features') }}

    union all

    select
        study,
        level,
        name,
        case
            when is_target and name = 'target' and target is not null
                then replace(sentences['past_target'], '{target}', target)
            when is_calendar and name = 'calendar' then sentences['the_calendar']
            else name
        end as description
    from wholes
    inner join {{ ref('stg_studies') }} using (study)
    cross join templates
)

select
    study,
    level,
    name,
    -- Two that read alike would pass for one.
    if(count(*) over (partition by study, level, description) > 1, name, description) as described
from names
