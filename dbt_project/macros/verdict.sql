{# A var's count of standard errors, widened as Student's t is when few blocks estimate the error. #}
{% macro standard_errors(name, degrees) -%}
    ({{ var(name) }} / 1.959964 * {{ student_t_975(degrees) }})
{%- endmacro %}


{# The variance of a difference between `a` and `b`, from what each block adds to the error of each. #}
{% macro gap_variance(terms) -%}
    pow(list_distance(a.{{ terms }}, b.{{ terms }}), 2) * len(a.{{ terms }}) / nullif(len(a.{{ terms }}) - 1, 0)
{%- endmacro %}


{# Under RMSE, gains are of squared error. #}
{% macro gain_as_skill(gain) -%}
    if(metric = 'rmse', 1 - sqrt(abs(1 - {{ gain }})), {{ gain }})
{%- endmacro %}


{# A list as "a, b and c". #}
{% macro in_words(names) -%}
    concat_ws(' and ', nullif(array_to_string({{ names }}[:-2], ', '), ''), {{ names }}[-1])
{%- endmacro %}


{# Rounded down, so that 79.6% does not read as enough. #}
{% macro percent(share) -%}
    printf('%.0f%%', floor(100 * {{ share }} + 1e-9))
{%- endmacro %}


{% macro claims_at(level) -%}
select
    study,
    engine,
    method,
    eps,
    cast(place as integer) as depth,
    features,
    support,
    support_in_order,
    gap_to_noise,
    holds,
    holds_in_order,
    objection
from {{ ref('int_claims') }}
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
    families
from {{ ref('int_verdict_words') }}
where level = '{{ level }}'
{%- endmacro %}
