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


{#
The mean loss of each forecast in each block of time, under every metric.

`rows` has (split_id, period, row_id, block, step, actual, is_class), and `predictions` has (split_id,
period, row_id, prediction) and the column `key`, which tells forecasts apart.

A date on which a forecast ranks nothing counts as 0, or a few lucky dates would decide.
#}
{% macro block_losses(rows, predictions, key) -%}
with by_row as (
    select
        split_id, period, {{ key }}, block, count(*) as n_units
        {% call(metric) metrics() %}
            {% if not metric.get('across_series') and not metric.get('of_classes') %}
                , favg({{ metric.loss }}) as {{ metric.name }}
            {% endif %}
        {% endcall %}
    from {{ predictions }}
    -- An outer join keeps its order, where the planner would list every row of every forecast first.
    left join {{ rows }} using (split_id, period, row_id)
    group by all
    having not bool_or(is_class)
),

-- A row's placement is the share of the other class that it is rightly ranked against. Ties count half.
placed as (
    select
        split_id, period, {{ key }}, block, actual, prediction,
        count(*) over forecast as n_rows,
        if(actual = 1, sum(actual) over forecast, n_rows - sum(actual) over forecast) as n_alike,
        if(
            actual = 1,
            sum(1 - actual) over up_to - sum(1 - actual) over tied / 2,
            n_rows - n_alike - sum(actual) over up_to + sum(actual) over tied / 2
        ) / nullif(n_rows - n_alike, 0) as placement
    from {{ predictions }}
    inner join {{ rows }} using (split_id, period, row_id)
    where is_class
    window
        forecast as (partition by split_id, period, {{ key }}),
        up_to as (forecast order by prediction),
        tied as (forecast order by prediction range between current row and current row)
),

concordant as (
    select
        *,
        favg(placement) over (partition by split_id, period, {{ key }}) as area,
        area + (placement - area) * n_rows / n_alike as concordance
    from placed
),

by_class_row as (
    select
        split_id, period, {{ key }}, block, count(*) as n_units
        {% call(metric) metrics() %}
            {% if metric.get('of_classes') %}, favg({{ metric.loss }}) as {{ metric.name }}{% endif %}
        {% endcall %}
    from concordant
    group by all
),

rankable as (
    select
        *,
        rank() over (same_date order by actual) + count(*) over (same_date order by actual) as actual_rank
    from {{ rows }}
    where not is_class
    window same_date as (partition by split_id, period, step)
    qualify
        count(*) over same_date >= {{ fewest_series() }}
        and min(actual) over same_date < max(actual) over same_date
),

ranked as (
    select
        split_id, period, {{ key }}, block, step, actual_rank,
        rank() over by_prediction + count(*) over by_prediction as prediction_rank
    from {{ predictions }}
    inner join rankable using (split_id, period, row_id)
    window by_prediction as (partition by split_id, period, {{ key }}, step order by prediction)
),

by_date as (
    select
        split_id, period, {{ key }}, block, step
        {% call(metric) metrics() %}
            {% if metric.get('across_series') %}
                , case when var_pop(prediction_rank) > 0 then {{ metric.loss }} end as {{ metric.name }}
            {% endif %}
        {% endcall %}
    from ranked
    group by all
)

{% call(metric) metrics(separator='union all') %}
    select
        split_id, period, {{ key }}, block, '{{ metric.name }}' as metric,
        {% if metric.get('across_series') %}
            count(*) as n_units,
            favg(coalesce({{ metric.name }}, 0)) as loss,
            count({{ metric.name }}) > 0 as is_defined
            from by_date
            group by all
        {% else %}
            n_units, {{ metric.name }} as loss, isfinite(loss) as is_defined
            from {{ 'by_class_row' if metric.get('of_classes') else 'by_row' }}
        {% endif %}
{% endcall %}
{%- endmacro %}


{# An aggregate of those blocks. `exponent` and `is_gain` are columns of stg_metrics. #}
{% macro score_of_blocks() -%}
    case
        when bool_or(is_defined) and bool_and(isfinite(loss))
            then
                pow(sum(n_units * loss order by block) / sum(n_units), 1 / any_value(exponent))
                * if(any_value(is_gain), -1, 1)
    end
{%- endmacro %}


{# Less is better. The slack keeps a model that lies exactly on the boundary. #}
{% macro within_eps(loss, best_loss, eps) -%}
    {{ loss }} <= {{ best_loss }} + abs({{ best_loss }}) * ({{ eps }} + 1e-12)
{%- endmacro %}
