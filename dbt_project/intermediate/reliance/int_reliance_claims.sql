with variables as (
    select distinct study, variable from {{ ref('stg_features') }}
),

margins as (
    select * from {{ ref('int_reliance_margins') }}
),

weighed as (
    {{ weigh_margins('margins', 'set_id, variable') }}
),

pooled as (
    select
        set_id,
        variable,
        exponent,
        list_sort(list(distinct family)) as refitted_families,
        min(support) as support,
        -- A quiet validation period may not need the variable, so the test rows must agree.
        bool_or(is_within) and round(favg(margin), 9) <= 0 as can_do_without,
        {{ ordered('avg', 'test_rise') }} as mean_rise,
        sqrt(favg(row_variance) / count(*)) * {{ student_t_975('cast(sum(degrees) as bigint)') }}
            as half_width
    from margins
    group by set_id, variable, exponent
),

judged as (
    select
        set_id,
        variable,
        support,
        can_do_without,
        refitted_families,
        carries_weight,
        importance,
        round(margin_to_noise, 6) as margin_to_noise,
        {% for name, side in [('rise', ''), ('rise_low', '- half_width'), ('rise_high', '+ half_width')] %}
            1 + mean_rise {{ side }} as {{ name }}_ratio,
            {{ significant('pow(if(%s_ratio < 0, 0, %s_ratio), 1 / exponent) - 1' % (name, name), 10) }}
                as {{ name }},
        {% endfor %}
        credit_goes_to,
        coalesce(n_windows_weighed, 0) = n_windows as is_tried,
        case when is_tried then {{ objection(has_few_rows='fewest_degrees < 1') }} else 'untried' end
            as objection
    from {{ ref('int_evidence') }}
    inner join variables using (study)
    left join pooled using (set_id, variable)
    left join weighed using (set_id, variable)
    left join {{ ref('int_refit_heirs') }} using (study, engine, variable)
    where is_trained
)

select
    *,
    case
        when objection is null then 'needed'
        when importance = 0 or (can_do_without and not carries_weight) then 'unused'
        when not is_tried then 'untried'
        when can_do_without then 'replaceable'
        else 'unclear'
    end as status
from judged
