{{ config(materialized="ephemeral") }}

with groupings as (
    select study, count(distinct feature_group) < count(*) as has_groups
    from {{ source('raw', 'features') }}
    group by all
),

verdicts as (
    select
        *,
        (settings ->> 'difference') = 'true' as is_differenced,
        (settings ->> 'features_as_is') = 'true' as is_as_given,
        min(eps) filter (obstacle is null) over wider as enough_eps
    from {{ ref('int_verdicts') }}
    left join groupings using (study)
    window wider as (partition by study, engine, method, level order by eps desc)
)

select
    pool_id,
    level,
    case
        when verdict = 'stable' then null
        when obstacle = 'no_skill'
            then
                concat(
                    'Try ',
                    if(is_differenced, '', '--difference if the series trends or wanders, '),
                    if(
                        is_as_given,
                        'other features',
                        'more covariates that are known in advance (--known), another --horizon,'
                    ),
                    ' or a longer history.'
                )
        when obstacle = 'one_window' then if(is_trained, 'Run with --windows 3.', 'Import more windows.')
        when obstacle in ('unexplained', 'few_members') and least_coverage < {{ var('min_support') }}
            then 'See why in marts.explanations. ' || case
                when not is_trained then 'Import the missing explanations, or try a narrower ε (--eps).'
                when method = 'interventional' then 'Try a narrower ε (--eps), or more --seeds.'
                else 'Use --method interventional, which suits every model.'
            end
        when obstacle in ('few_members', 'lone_members') and is_trained and engine = 'own'
            then 'Add engine="quick", to set your models among others.'
        when obstacle in ('few_members', 'lone_members')
            then concat(
                'Try a wider ε (--eps', printf(' %g has enough', enough_eps), '), or ',
                if(is_trained, 'more --seeds.', 'import more models.')
            )
        when obstacle is not null
            then if(is_trained, 'Run with a larger --test-size, or explain more rows.', 'Import more rows.')
        else concat_ws(
            ' ',
            if(verdict = 'unstable', 'Do not present this ranking.', 'Present tiers, not a ranking.'),
            case
                when level = 'feature' and has_rows and has_groups
                    then 'Try feature groups (rashomon check --groups): related features trade credit.'
            end,
            case
                when not is_trained
                    then 'Import more seeds or windows' || if(has_rows, '.', ', with row-level values.')
                when has_drifted then 'Run again on the rows since the change, or add what caused it.'
                when main_source = 'window' and is_differenced then 'Show each window apart.'
                when main_source = 'window'
                    then 'Try --difference if the series trends, or show each window apart.'
                else 'More --seeds, a longer history or a larger --test-size can settle close calls.'
            end
        )
    end as advice
from verdicts
