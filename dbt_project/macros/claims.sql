{#
The one way in which every kind of claim is judged. A claim says that a margin is above 0: a lead in
importance, a change of the forecast, a rise in error. It holds if

1. the set has skill and enough distinct members, or else there is an `obstacle`;
2. in every window enough members agree, an unexplained one counting against;
3. the margin exceeds its noise, from the explained rows and from the training rows;
4. the test errors do not contradict it.

`margins` has a row for each of `keys` and window_id, with
    margin, row_variance, degrees   the members' mean, and its scatter over blocks of time
    training_error                  its standard error from the rows that all members learnt from
    shift, shift_variance, shift_degrees   what the test errors would add to it
    n_tried                         how many claims of the kind were tried
#}
{% macro weigh_margins(margins, keys) -%}
with windows as (
    select
        *,
        -shift > greatest(
            margin, {{ standard_errors(var('drift_errors'), 'shift_degrees') }} * sqrt(shift_variance)
        ) and shift_degrees > 0 as is_reversed,
        -- Models also overrate what they have overfitted. A change is a larger correction than that gives.
        is_reversed and -shift > {{ standard_errors(var('change_errors'), 'shift_degrees') }}
        * sqrt(shift_variance + coalesce(pow(training_error, 2), 0)) as has_changed
    from {{ margins }}
),

pooled as (
    select
        {{ keys }},
        count(*) as n_windows_weighed,
        min(degrees) as fewest_degrees,
        cast(sum(degrees) as bigint) as all_degrees,
        cast(sum(shift_degrees) as bigint) as all_shift_degrees,
        coalesce(bool_or(is_reversed), false) as is_reversed,
        coalesce(bool_or(has_changed), false) as has_drifted,
        min(window_id) filter (has_changed) as drift_window,
        min(margin / greatest({{ var('window_gap_errors') }} * sqrt(row_variance), 1e-9)) as in_each_window,
        favg(margin) as mean_margin,
        favg(shift) as mean_shift,
        -- Test rows are new in each window, so their noise averages out. Training rows are not.
        favg(row_variance) / count(*) as mean_row_variance,
        favg(shift_variance) / count(*) as mean_shift_variance,
        coalesce(favg(training_error), 0) as mean_training_error,
        -- The largest of n normal draws is about √(2 ln n).
        sqrt(pow({{ var('gap_errors') }}, 2) + 2 * ln(max(n_tried))) as n_errors
    from windows
    group by all
)

select
    {{ keys }},
    n_windows_weighed,
    fewest_degrees,
    is_reversed,
    has_drifted,
    drift_window,
    mean_margin,
    {{ standard_errors('n_errors', 'all_degrees') }} * sqrt(mean_row_variance + pow(mean_training_error, 2))
        as noise,
    case when all_degrees > 0 then least(in_each_window, mean_margin / greatest(noise, 1e-9)) end
        as margin_to_noise,
    mean_margin + mean_shift > {{ standard_errors(var('confirm_errors'), 'all_shift_degrees') }}
    * sqrt(mean_shift_variance) as is_confirmed
from pooled
{%- endmacro %}


{# The first test that a claim fails, or NULL. Each argument is a condition or a column. #}
{% macro objection(has_few_rows='false', is_correlated='false', is_unconfirmed='is_reversed') -%}
    case
        when obstacle = 'no_skill' then 'no_skill'
        when obstacle is not null then 'insufficient_evidence'
        when {{ has_few_rows }} then 'few_rows'
        when support < {{ var('min_support') }} then 'disagreement'
        when margin_to_noise <= 1 then 'noise'
        when {{ is_correlated }} then 'correlated'
        when has_drifted and is_timeless is not true then 'drift'
        when {{ is_unconfirmed }} then 'unconfirmed'
    end
{%- endmacro %}


{# A count of standard errors, widened as Student's t is when few blocks estimate the error. #}
{% macro standard_errors(count, degrees) -%}
    ({{ count }} / 1.959964 * {{ student_t_975(degrees) }})
{%- endmacro %}


{# The variance of a difference between `a` and `b`, from what each block adds to the error of each. #}
{% macro gap_variance(terms, n_blocks) -%}
    pow(list_distance(a.{{ terms }}, b.{{ terms }}), 2) * {{ n_blocks }} / nullif({{ n_blocks }} - 1, 0)
{%- endmacro %}


{# An aggregate: a list with the value of each block of time, and 0 for those that have no rows. #}
{% macro by_block(value) -%}
    [
        {% for block in range(var('time_blocks') | int) %}
            coalesce(max({{ value }}) filter (block = {{ block }}), 0){{ ',' if not loop.last }}
        {% endfor %}
    ]
{%- endmacro %}
