{# From predictions to scores and members. Like metrics.sql, this is plain Jinja that Python reads too. #}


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
