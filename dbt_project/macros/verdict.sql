{# A var's count of standard errors, widened as Student's t is when few blocks estimate the error. #}
{% macro standard_errors(name, degrees) -%}
    ({{ var(name) }} / 1.959964 * {{ student_t_975(degrees) }})
{%- endmacro %}


{# The variance of a difference between `a` and `b`, from what each block adds to the error of each. #}
{% macro gap_variance(terms) -%}
    pow(list_distance(a.{{ terms }}, b.{{ terms }}), 2) * len(a.{{ terms }}) / nullif(len(a.{{ terms }}) - 1, 0)
{%- endmacro %}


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
    gap_to_noise,
    holds,
    holds_in_order,
    objection,
    set_id
from {{ ref('int_claims') }}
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
    set_id
from {{ ref('int_verdict_texts') }}
where level = '{{ level }}'
{%- endmacro %}
