with variables as (
    select distinct study, variable from {{ ref('stg_features') }}
),

-- A member that does without the variable is a counter-example, just as a refit within ε is.
uses as (
    select set_id, window_id, variable, explanation_id, sum(value) > 0 as is_used
    from {{ ref('int_members') }}
    inner join {{ ref('int_importances') }} using (explanation_id)
    inner join {{ ref('stg_features') }} using (study, feature_id)
    where is_distinct and is_sound and level = 'feature'
    group by all
),

votes as (
    select set_id, window_id, variable, count_if(is_used) as n_using, count(*) > n_using as has_abstainer
    from uses
    group by set_id, window_id, variable
),

-- Validation rows decide who is within ε, and test rows, which chose nothing, give the margin.
margins as (
    select
        set_id, window_id, variable, family, exponent, test_rise, row_variance, degrees,
        pow(1 + eps, exponent) - 1 as allowed,
        val_rise <= allowed or coalesce(has_abstainer, false) as is_within,
        if(is_within, 0, coalesce(n_using, 0) / n_members) as support,
        test_rise - allowed as margin,
        null::double as training_error,
        null::double as shift,
        null::double as shift_variance,
        0 as shift_degrees,
        count(*) over (partition by set_id, window_id) as n_tried
    from {{ ref('int_refit_rises') }}
    inner join {{ ref('int_sets') }} using (study, engine)
    inner join {{ ref('int_set_windows') }} using (set_id, window_id)
    left join votes using (set_id, window_id, variable)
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

credit as (
    select * from {{ ref('int_refit_credit') }}
),

unchanged as (
    select study, engine, variable, favg(importance) as importance
    from credit
    where left_out = ''
    group by all
),

weights as (
    select
        *,
        importance > {{ var('unused_share') }} * sum(importance) over (partition by study, engine)
            as carries_weight
    from unchanged
),

gains as (
    select
        refit.study, refit.engine, refit.left_out as variable, refit.variable as heir,
        {{ significant('favg(refit.importance - reference.importance)', 10) }} as gain
    from credit as refit
    inner join credit as reference using (study, engine, window_id, variable)
    where refit.left_out not in ('', refit.variable) and reference.left_out = ''
    group by all
),

heirs as (
    select *
    from gains
    qualify row_number() over (partition by study, engine, variable order by gain desc, heir) = 1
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
        -- Less than a fifth of the credit is no more than any refit moves.
        case when carries_weight and gain >= importance / 5 then heir end as credit_goes_to,
        coalesce(n_windows_weighed, 0) = n_windows as is_tried,
        case when is_tried then {{ objection(has_few_rows='fewest_degrees < 1') }} else 'untried' end
            as objection
    from {{ ref('int_evidence') }}
    inner join variables using (study)
    left join pooled using (set_id, variable)
    left join weighed using (set_id, variable)
    left join weights using (study, engine, variable)
    left join heirs using (study, engine, variable)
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
