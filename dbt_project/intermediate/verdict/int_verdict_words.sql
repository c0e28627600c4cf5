with periods as (
    select
        study,
        window_id as worst_window,
        concat(
            'window ', window_id,
            strftime(test_start, ' (%Y-%m-%d to ') || strftime(test_end, '%Y-%m-%d)')
        ) as worst_period
    from {{ source('raw', 'windows') }}
),

verdicts as (
    select
        *,
        list_transform(
            naives,
            lambda naive: case naive
                when 'last' then 'repeating the last value'
                when 'seasonal' then 'repeating the last season'
                when 'median' then 'the usual value'
                when 'mean' then 'a constant'
            end
        ) as rivals,
        if(
            metric = 'ic',
            printf('their IC is %.3f %s', abs(skill), if(skill < 0, 'lower', 'higher')),
            printf('their error is %.1f%% %s', abs(100 * skill), if(skill < 0, 'higher', 'lower'))
        ) || case
            when skill_shortfall = 'one_window' then ' on average, but no better in ' || worst_period
            when skill_shortfall = 'noisy' then ', which could be chance'
            when skill > 0 then ', which is too little'
            else ''
        end as comparison
    from {{ ref('int_verdicts') }}
    left join {{ ref('int_tier_sentences') }} using (pool_id, level)
    left join periods using (study, worst_window)
),

sentences as (
    select
        *,
        case obstacle
            when 'no_skill'
                then
                    'The best models do not clearly beat a naive forecast ('
                    || array_to_string(rivals, ' or ') || ') on test rows: ' || comparison
                    || '. Their chart is no evidence of what drives the target.'
            when 'one_window'
                then 'There is only one window, so nothing shows whether the chart survives a refit.'
            when 'few_members'
                then
                    'A window has ' || case fewest_sound
                        when 0 then 'no good model'
                        when 1 then 'only one good model'
                        else 'only ' || fewest_sound || ' good models'
                    end || ' with a sound explanation, and it takes {{ var("min_members") }}'
                    || ' different ones to judge agreement.'
            when 'lone_members' then 'No fit has two good models with sound explanations to compare.'
            when 'unexplained'
                then
                    'In one window only ' || {{ percent('least_coverage') }} || ' of the good models'
                    || ' have a sound explanation, and the others might tell another story.'
            when 'short_test' then 'The explained rows span too short a time to tell a lead from luck.'
            when 'unscored' then 'The best models have no test score to compare with a naive forecast.'
        end as why_not_judged,
        case
            when has_drifted
                then
                    'The models agree on an order that their errors on test rows contradict:'
                    || ' the drivers seem to have changed since the rows that they learnt from.'
            when verdict = 'partly_stable' and each_cut_holds
                then 'Each of these steps holds alone, but too few models share the whole order.'
            when verdict != 'unstable' then null
            when first_objection = 'noise'
                then 'The good models mostly agree on a leader, but its lead is within the noise of the data.'
            else 'No ' || level || ' leads reliably across good models and windows.'
        end as doubt,
        case
            when verdict != 'stable' and has_drifted is not true then 'Most of the disagreement comes from '
        end || case main_source
            when 'seed' then 'the random seed.'
            when 'family' then 'the choice of model family.'
            when 'window' then 'refitting.'
            when 'method' then 'the method of explaining.'
        end as blame,
        case
            when len(families) = 1 and verdict != 'no_skill'
                then 'All these models are of one family (' || families[1] || '), and another might disagree.'
        end as caveat
    from verdicts
)

select
    *,
    concat_ws(' ', coalesce(why_not_judged, concat_ws(' ', tier_sentences, doubt, blame)), caveat) as reason,
    case
        when not is_trained
            then
                'Skill was not checked: an import does not show whether the models beat a naive forecast. '
                || if(
                    has_rows,
                    'Nor were drift and the noise of the training rows.',
                    'Row noise and drift were not checked: without rows, a narrow lead may be chance.'
                )
    end as not_checked
from sentences
inner join {{ ref('int_advice') }} using (pool_id, level)
