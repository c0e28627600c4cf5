-- Every kind of claim in one shape, with its message.
with templates as (
    {{ sentences() }}
),

leaders as (
    select *, list(described) over (partition by scope_id order by position) as names
    from {{ ref('int_named_ranks') }}
    where is_claim and position <= {{ var('verdict_depth') }}
),

ranks as (
    select
        set_id, level, segment_id, support, margin_to_noise, objection,
        if(among = 'all', 'top', 'among') as kind,
        array_to_string(features, ',') as subject,
        kind || if(position = 1, '_one', '_several') as code,
        map { 'subject': {{ in_words('names') }} } as own_fields
    from leaders
    cross join templates
),

effects as (
    select
        set_id, claims.level, segment_id, support, margin_to_noise, objection, kind,
        concat(feature, '=' || label) as subject,
        case when objection is null and sharer is not null then 'shares_credit' end as caveat,
        case
            when direction = 'disputed'
                then if(effect_min < 0 and effect_max > 0, 'disputed_sign', 'disputed_shape')
            when direction = 'none' and objection = 'disagreement' then 'no_direction'
            when kind = 'bends' then kind
            when label is not null then kind || '_level'
            else kind
        end as code,
        code similar to '(raises|lowers).*' as has_size,
        case
            when has_size then if(effect_min < 0 and effect_max > 0, 'signed_range', 'size_range')
            when direction = 'disputed' then if(label is null, 'disputed_range', 'disputed_range_level')
            when code = 'no_direction' then 'signed_range'
        end as figures,
        points is not null and has_size as has_points,
        map {
            'points': printf('%.1f', abs(points)),
            'subject': concat(own.described, ' = ' || label),
            'feature': own.described,
            'label': label,
            'units': coalesce(target_units, sentences['unknown_units']),
            'other': coalesce(other.described, lender, sharer),
            'size': {{ figure('abs(effect)') }},
            'size_min': {{ figure("if(kind = 'lowers', 0 - effect_max, effect_min)") }},
            'size_max': {{ figure("if(kind = 'lowers', 0 - effect_min, effect_max)") }},
            {% for name in ['low_value', 'high_value', 'effect_min', 'effect_max'] %}
                '{{ name }}': {{ figure(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        } as own_fields
    from {{ ref('int_effect_claims') }} as claims
    inner join {{ ref('int_sets') }} as sets using (set_id)
    inner join {{ ref('stg_studies') }} using (study)
    left join {{ ref('int_effect_points') }} using (set_id, subject_id, segment_id)
    inner join {{ ref('int_names') }} as own
        on sets.study = own.study and claims.level = own.level and feature = own.name
    left join {{ ref('int_names') }} as other
        on sets.study = other.study and other.level = 'feature' and coalesce(lender, sharer) = other.name
    cross join templates
),

reliance as (
    select
        set_id, 'variable' as level, 0 as segment_id, support, margin_to_noise, objection,
        'needs' as kind,
        variable as subject,
        'needs_' || status as code,
        case when status not in ('unused', 'untried') then 'refit_rise' end as figures,
        case when status = 'replaceable' and credit_goes_to is not null then 'refit_heir' end as caveat,
        map {
            'subject': variable_described,
            'other': credit_goes_to_described,
            'tolerance': printf('%g%%', 100 * eps),
            {% for name in ['rise', 'rise_low', 'rise_high'] %}
                '{{ name }}': {{ change(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        } as own_fields
    from {{ ref('int_reliance_claims') }}
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ described('variable', 'variable') }} using (study, variable)
    left join {{ described('variable', 'credit_goes_to') }} using (study, credit_goes_to)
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
