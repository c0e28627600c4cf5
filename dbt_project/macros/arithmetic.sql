{# A float sum depends on the order of its terms, which threads and load order would decide. #}
{% macro ordered(aggregate, value) -%}
    {{ aggregate }}({{ value }} order by {{ value }})
{%- endmacro %}


{% macro significant(value, digits) -%}
    cast(printf('%.{{ digits - 1 }}e', {{ value }}) as double)
{%- endmacro %}


{# 1 is the largest, and ties get their average rank. Rounding keeps float noise from breaking ties. #}
{% macro average_rank(value, partition) -%}
    {%- set rounded = significant(value, 10) -%}
    case
        when {{ value }} is not null
            then
                rank() over (partition by {{ partition }} order by {{ rounded }} desc nulls last)
                + (count(*) over (partition by {{ partition }}, {{ rounded }}) - 1) / 2
    end
{%- endmacro %}


{# How many of the features count as the top. Halves round to even, as in Python. #}
{% macro top_k(n_features) -%}
    greatest(1, round_even({{ var('top_fraction') }} * {{ n_features }}, 0))
{%- endmacro %}


{# The 97.5% point of Student's t, to 1e-4: tabulated, then by its series in 1 / degrees. #}
{% macro student_t_975(degrees) -%}
    case
        when {{ degrees }} > 5
            then
                1.959964 + 2.372271 / ({{ degrees }}) + 2.822499 / pow({{ degrees }}, 2)
                + 2.55585 / pow({{ degrees }}, 3) + 1.589534 / pow({{ degrees }}, 4)
        when {{ degrees }} > 0 then [12.706205, 4.302653, 3.182446, 2.776445, 2.570582][{{ degrees }}]
    end
{%- endmacro %}


{# The scores that marts.model_scores and marts.naive_scores show as columns. marts.scores has all. #}
{% macro scores_as_columns() -%}
    {% for metric in ['mae', 'rmse', 'ic', 'log_loss', 'brier', 'auc'] %}
        {% for period in ['val', 'test'] %}
            max(score) filter (metric = '{{ metric }}' and period = '{{ period }}') as {{ period }}_{{ metric }}
            {{- ',' if not loop.last }}
        {% endfor %}
        {{- ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}


{# An aggregate: what an effect adds to the probability of `n_rows` rows that lie halfway at `log_odds`. #}
{% macro points(effect) -%}
    round(100 * fsum(n_rows * (
        {{ probability('log_odds + ' ~ effect ~ ' / 2') }} - {{ probability('log_odds - ' ~ effect ~ ' / 2') }}
    )) / sum(n_rows), 6)
{%- endmacro %}
