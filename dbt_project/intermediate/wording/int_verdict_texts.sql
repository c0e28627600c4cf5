-- Fills the templates of seeds/sentences.csv with a verdict's names and figures.
with templates as (
    {{ sentences() }}
),

orders as (
    select set_id, level, list(described order by position) as ranking
    from {{ ref('int_named_ranks') }}
    where among = 'all' and segment_id = 0
    group by all
),

windows as (
    select study, window_id as worst_window, test_start, test_end from {{ ref('stg_windows') }}
),

drifts as (
    select study, window_id as drift_window, strftime(test_start, '%Y-%m-%d') as drift_date
    from {{ ref('stg_windows') }}
),

figures as (
    select
        *,
        map {
            'level': level,
            'ahead': ranking[drifted_pair[1]],
            'behind': ranking[drifted_pair[2]],
            'family': families[1],
            'count': cast(fewest_sound as varchar),
            'needed': '{{ var("min_members") }}',
            'coverage': {{ percent('least_coverage') }},
            'eps': printf('%g', enough_eps),
            'since': coalesce(drift_date, 'window ' || drift_window),
            'metric': upper(metric),
            'window': concat(
                worst_window, strftime(test_start, ' (%Y-%m-%d to ') || strftime(test_end, '%Y-%m-%d)')
            ),
            {% for name in ['skill', 'skill_there'] %}
                '{{ name }}': concat(
                    printf(if(is_gain, '%.3f ', '%.1f%% '), abs({{ name }}) * if(is_gain, 1, 100)),
                    sentences[if(({{ name }} < 0) = is_gain, 'lower', 'higher')]
                ),
            {% endfor %}
            'rivals': replace(
                array_to_string([sentences['naive_' || naive] for naive in naives], '|'),
                '|', ' ' || sentences['or'] || ' '
            )
        } as given
    from {{ ref('int_verdict_codes') }}
    cross join templates
    left join orders using (set_id, level)
    left join windows using (study, worst_window)
    left join drifts using (study, drift_window)
),

phrased as (
    select
        *,
        case
            when skill_shortfall = 'noisy' then 'skill_could_be_chance'
            when skill_there <= 0 and n_windows > 1 then if(skill > 0, 'skill_not_always', 'skill_worst')
            when skill > 0 then 'skill_too_little'
        end as shortfall_code,
        map_concat(given, map {
            'comparison': {{ say("if(is_gain, 'gain_compared', 'error_compared')", 'given') }},
            'shortfall': {{ say('shortfall_code', 'given') }}
        }) as fields
    from figures
)

select
    phrased.* exclude (sentences, given, fields, ranking),
    concat_ws(' ', if(obstacle is null, tier_text, null), {{ say_all('reason_codes') }}) as reason,
    list_filter(advice_codes, lambda code: code is not null) as steps,
    map(steps, list_transform(steps, lambda code: {{ say('code') }})) as advice_steps,
    list_aggregate(map_values(advice_steps), 'string_agg', ' ') as advice,
    {{ say_all('unchecked_codes') }} as not_checked
from phrased
left join {{ ref('int_tier_texts') }} using (set_id, level)
