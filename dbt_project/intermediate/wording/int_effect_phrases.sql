{{ config(materialized="ephemeral") }}

-- The sentences and the fields of each claim about a direction.
with templates as (
    {{ sentences() }}
)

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
