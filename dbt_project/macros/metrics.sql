{#
The metrics, each defined here and nowhere else. Python reads this file too: for their names, and to
choose the models that are worth explaining. So it holds plain Jinja, and nothing of dbt's own.

name          what --metric calls it
loss          less is better; of a row's `prediction` and `actual`, or see across_series
of_classes    the metric is of two classes: `actual` is 0 or 1 and `prediction` the log-odds. The loss may also
              use `concordance`, whose mean is the AUC, and whose scatter gives DeLong's variance of it
power         the score is the mean loss to the power 1 / this
across_series the loss is an aggregate of `prediction_rank` and `actual_rank` over the series of a date
is_gain       the score is minus the loss, and skill is a difference of scores and not a ratio
rewards_mean  a constant near the mean can beat the median, so it is one more naive forecast
#}
{% macro metrics(separator='') -%}
    {%- for metric in [
        {'name': 'mae', 'loss': 'abs(prediction - actual)'},
        {'name': 'rmse', 'loss': 'pow(prediction - actual, 2)', 'power': 2, 'rewards_mean': true},
        {'name': 'ic', 'loss': '-corr(actual_rank, prediction_rank)', 'across_series': true, 'is_gain': true, 'rewards_mean': true},
        {'name': 'log_loss', 'loss': 'greatest((1 - 2 * actual) * prediction, 0) + ln(1 + exp(-abs(prediction)))', 'of_classes': true, 'rewards_mean': true},
        {'name': 'brier', 'loss': 'pow(' ~ probability('prediction') ~ ' - actual, 2)', 'of_classes': true, 'rewards_mean': true},
        {'name': 'auc', 'loss': '-concordance', 'of_classes': true, 'is_gain': true, 'rewards_mean': true},
    ] -%}
        {{ caller(metric) }} {{ separator if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{% macro probability(log_odds) -%}
    (1 / (1 + exp(least(-({{ log_odds }}), 700))))
{%- endmacro %}


{% macro metric_rows() -%}
    {% call(metric) metrics(separator='union all') %}
        select
            '{{ metric.name }}' as metric,
            {{ metric.get('power', 1) }} as exponent,
            {{ metric.get('is_gain', false) }} as is_gain,
            {{ metric.get('rewards_mean', false) }} as rewards_mean
    {% endcall %}
{%- endmacro %}


{# On fewer series, a date's rank correlation is always 1 or -1. #}
{% macro fewest_series() %}3{% endmacro %}
