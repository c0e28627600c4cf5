-- Every kind of claim in one shape, with its message.
with templates as (
    {{ sentences() }}
),

ranks as (
    select * from {{ ref('int_rank_phrases') }}
),

effects as (
    select * from {{ ref('int_effect_phrases') }}
),

reliance as (
    select * from {{ ref('int_reliance_phrases') }}
),

interactions as (
    select
        set_id, 'feature' as level, segment_id, support, margin_to_noise, objection,
        'interacts' as kind,
        feature_a || ',' || feature_b as subject,
        kind as code,
        map { 'subject': feature_a_described, 'other': feature_b_described } as own_fields
    from {{ ref('int_interaction_claims') }}
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ described('feature', 'feature_a') }} using (study, feature_a)
    inner join {{ described('feature', 'feature_b') }} using (study, feature_b)
),

claims as (
    {% for name in ['ranks', 'effects', 'reliance', 'interactions'] %}
        select * from {{ name }} {{ 'union all by name' if not loop.last }}
    {% endfor %}
),

phrased as (
    select
        *,
        map_concat(own_fields, map {
            'segment': segment,
            'support': {{ percent('support') }},
            'needed': {{ percent(var('min_support')) }}
        }) as fields,
        -- These sentences already say what stands in the way.
        (code like 'disputed%' or code = 'no_direction' or kind = 'needs')
        and objection not in ('no_skill', 'insufficient_evidence') as is_said,
        [
            case when segment_id > 0 then 'in_segment' end,
            case when objection is not null and not is_said then 'not_upheld' end,
            code,
            case when has_points then 'in_points' end
        ] as statement_codes,
        [
            figures,
            case
                when objection is null then if(support = 1, 'upheld_by_all', 'upheld')
                when not is_said then 'objection_' || objection
            end,
            caveat,
            case when kind = 'needs' and engine != 'quick' and code != 'needs_untried' then 'stand_in' end
        ] as evidence_codes
    from claims
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ ref('int_segments') }} using (study, segment_id)
    cross join templates
)

select
    study, engine, method, eps, set_id, kind, subject, level, segment_id, segment, segment_column,
    segment_value, support, margin_to_noise, objection, code,
    fields['subject'] as described,
    {{ say_all('statement_codes') }} as statement,
    {{ say_all('evidence_codes') }} as evidence
from phrased
