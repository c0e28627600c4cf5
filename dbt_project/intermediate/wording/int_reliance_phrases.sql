{{ config(materialized="ephemeral") }}

-- The sentences and the fields of each claim that a variable is needed.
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
