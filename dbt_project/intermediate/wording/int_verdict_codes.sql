{{ config(materialized="ephemeral") }}

-- Which sentences of seeds/sentences.csv apply to a verdict.
with groupings as (
    select study, max(group_size) > 1 as has_groups
    from {{ ref('stg_features') }}
    group by all
),

verdicts as (
    select
        *,
        (settings ->> 'difference') = 'true' as is_differenced,
        is_differenced is not true and coalesce(task != 'classification', true) as may_difference,
        (settings ->> 'features_as_is') = 'true' as is_as_given,
        min(eps) filter (obstacle is null) over wider as enough_eps
    from {{ ref('int_verdicts') }}
    left join groupings using (study)
    window wider as (partition by study, engine, method, level order by eps desc)
)

select
    *,
    [
        case
            when obstacle = 'few_members' and fewest_sound < 2 then 'few_members_' || fewest_sound
            when obstacle is not null then obstacle
            when has_drifted then if(has_claim, 'drifted_further', 'drifted')
            when verdict = 'partly_stable' and each_cut_holds then 'steps_hold_alone'
            when verdict != 'unstable' then null
            when first_objection = 'noise' then 'lead_within_noise'
            when first_objection = 'unconfirmed' then 'lead_unconfirmed'
            else 'no_leader'
        end,
        case
            when obstacle is null and verdict != 'stable' and has_drifted is not true
                then 'blame_' || main_source
        end,
        case when len(families) = 1 and verdict != 'no_skill' then 'one_family' end
    ] as reason_codes,
    case
        when verdict = 'stable' then []
        when obstacle like 'outdated%' then ['advise_new_run']
        when obstacle in ('few_members', 'lone_members') and enough_eps > eps then ['advise_wider_eps']
        when source = 'compared' and obstacle is not null
            then ['advise_compare_' || if(obstacle in ('no_skill', 'one_window'), obstacle, 'more')]
        when obstacle = 'no_skill' and task = 'classification' then ['advise_skill_classes']
        when obstacle = 'no_skill' and is_timeless then ['advise_skill_records']
        when obstacle = 'no_skill'
            then ['advise_skill' || if(is_differenced, '_differenced', '') || if(is_as_given, '_as_is', '')]
        when obstacle = 'one_window' then [if(is_trained, 'advise_windows', 'advise_import_windows')]
        when obstacle in ('unexplained', 'few_members') and least_coverage < {{ var('min_support') }}
            then [
                'advise_audit',
                case
                    when not is_trained then 'advise_import_explanations'
                    when method = 'interventional' then 'advise_narrower_eps'
                    else 'advise_interventional'
                end
            ]
        when obstacle in ('few_members', 'lone_members') and is_trained and engine = 'own'
            then ['advise_engine']
        when obstacle in ('few_members', 'lone_members')
            then [if(is_trained, 'advise_more_models', 'advise_import_models')]
        when obstacle is not null then [if(is_trained, 'advise_test_size', 'advise_import_rows')]
        else [
            if(verdict = 'unstable', 'advise_no_ranking', 'advise_tiers'),
            case when level = 'feature' and has_rows and has_groups then 'advise_groups' end,
            case
                when main_source = 'period' and not has_drifted then 'advise_periods'
                when source = 'compared' then 'advise_compare_more'
                when not is_trained then if(has_rows, 'advise_import_more', 'advise_import_more_rows')
                when is_timeless then 'advise_more_rows'
                when has_drifted then 'advise_since_change'
                when main_source in ('window', 'refit')
                    then if(may_difference, 'advise_difference', 'advise_each_window')
                else 'advise_more_evidence'
            end
        ]
    end as advice_codes,
    case
        when source = 'compared' then ['fitting_unchecked']
        when not is_trained then ['skill_unchecked', if(has_rows, 'drift_unchecked', 'noise_unchecked')]
    end as unchecked_codes
from verdicts
