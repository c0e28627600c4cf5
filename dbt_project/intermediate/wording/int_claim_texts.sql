-- Every kind of claim in one shape, with its message.
with templates as (
    {{ sentences() }}
),

ranks as (
    select
        set_id, level, segment_id, support, margin_to_noise, objection,
        if(among = 'all', 'top', 'among') as kind,
        array_to_string(features, ',') as subject,
        kind || if(position = 1, '_one', '_several') as code,
        map { 'subject': {{ in_words('features') }} } as own_fields
    from {{ ref('int_rank_claims') }}
    cross join templates
    where is_claim and position <= {{ var('verdict_depth') }}
),

effects as (
    select
        set_id, level, segment_id, support, margin_to_noise, objection, kind,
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
        points is not null and code similar to '(raises|lowers).*' as has_points,
        map {
            'points': printf('%.1f', abs(points)),
            'subject': concat(feature, ' = ' || label),
            'units': coalesce(target_units, sentences['unknown_units']),
            'other': coalesce(lender, sharer),
            'size': {{ figure('abs(effect)') }},
            {% for name in ['low_value', 'high_value', 'effect_min', 'effect_max'] %}
                '{{ name }}': {{ figure(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        } as own_fields
    from {{ ref('int_effect_claims') }}
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ ref('stg_studies') }} using (study)
    left join {{ ref('int_effect_points') }} using (set_id, subject_id, segment_id)
    cross join templates
),

reliance as (
    select
        set_id, 'variable' as level, 0 as segment_id, support, margin_to_noise, objection,
        'needs' as kind,
        variable as subject,
        'needs_' || status || if(status = 'replaceable' and credit_goes_to is not null, '_by', '') as code,
        map {
            'subject': variable,
            'other': credit_goes_to,
            {% for name in ['rise', 'rise_low', 'rise_high'] %}
                '{{ name }}': printf('%.1f%%', 100 * {{ name }}){{ ',' if not loop.last }}
            {% endfor %}
        } as own_fields
    from {{ ref('int_reliance_claims') }}
),

interactions as (
    select
        set_id, 'feature' as level, segment_id, support, margin_to_noise, objection,
        'interacts' as kind,
        feature_a || ',' || feature_b as subject,
        kind as code,
        map { 'subject': feature_a, 'other': feature_b } as own_fields
    from {{ ref('int_interaction_claims') }}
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
            case when has_points then 'in_points' end,
            case
                when objection is null then if(support = 1, 'upheld_by_all', 'upheld')
                when not is_said then 'objection_' || objection
            end,
            caveat,
            case when kind = 'needs' and engine != 'quick' and code != 'needs_untried' then 'stand_in' end
        ] as codes
    from claims
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ ref('int_segments') }} using (study, segment_id)
    cross join templates
)

select
    * exclude (own_fields, fields, sentences, codes, is_said, caveat, has_points),
    {{ say_all('codes') }} as message
from phrased
