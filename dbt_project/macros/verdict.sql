{# Gains are of the loss, which under RMSE is the square of the score. #}
{% macro gain_as_skill(gain) -%}
    if(exponent = 1, {{ gain }}, 1 - pow(abs(1 - {{ gain }}), 1 / exponent))
{%- endmacro %}


{% macro claims_at(level) -%}
select
    study,
    engine,
    method,
    eps,
    cast(position as integer) as depth,
    features,
    support,
    support_in_order,
    margin_to_noise as gap_to_noise,
    holds,
    holds_in_order,
    objection,
    set_id
from {{ ref('int_chart_claims') }}
inner join {{ ref('int_sets') }} using (set_id)
where level = '{{ level }}' and is_claim
{%- endmacro %}


{% macro verdicts_at(level) -%}
select
    study,
    engine,
    method,
    eps,
    verdict,
    reason,
    advice,
    not_checked,
    {% if level == 'feature' %}main_source,{% endif %}
    skill,
    skill_low,
    worst_window_skill,
    n_windows,
    n_members,
    n_sound,
    families,
    {% if level == 'feature' %}advice_steps, enough_eps,{% endif %}
    set_id
from {{ ref('int_verdict_texts') }}
where level = '{{ level }}'
{%- endmacro %}
