with votes as (
    select *
    from {{ ref('int_effect_votes') }}
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ ref('int_effect_subjects') }} using (study, subject_id)
),

neighbours as (
    select * from {{ ref('int_effect_neighbours') }}
),

margins as (
    select
        set_id, window_id, subject_id, segment_id, leg,
        if(leg = 'fall' or kind = 'lowers', -1, 1) as sign,
        sign * if(leg = 'whole', effect, change) as margin,
        -- In a segment, the scatter is doubled along with the curve.
        row_variance * if(segment_id > 0 and stretch is not null, 4, 1) as row_variance,
        degrees,
        -- The standard error of a slope in a regression, times the span. √(π / 2) turns MAE into σ.
        typical_error * sqrt(pi() / 2) * span_in_deviations
        / sqrt(n_independent * greatest(1 - pow(coalesce(correlation, 0), 2), 1e-12)) as training_error,
        sign * shift as shift,
        shift_variance,
        degrees as shift_degrees,
        -- A bend is the best of many pairs of zones.
        n_subjects * n_segments * if(leg = 'whole', 1, {{ var('effect_zones') }}) as n_tried
    from votes
    inner join {{ ref('int_effect_legs') }} using (engine, method, subject_id, split_id, segment_id)
    inner join {{ ref('int_segments') }} using (study, segment_id)
    left join {{ ref('int_training_sizes') }} using (study, window_id, segment_id)
    left join neighbours using (set_id, level, feature_id)
    where (leg = 'whole') = (kind != 'bends') and degrees > 0
),

legs as (
    {{ weigh_margins('margins', 'set_id, subject_id, segment_id, leg') }}
),

weighed as (
    select
        set_id, subject_id, segment_id,
        min(n_windows_weighed) as n_windows_weighed,
        count(*) as n_legs,
        min(noise) as noise,
        round(min(margin_to_noise), 6) as margin_to_noise,
        bool_or(has_drifted) as has_drifted,
        bool_or(is_reversed or not is_confirmed) as is_unconfirmed
    from legs
    group by all
),

pooled as (
    select
        set_id, subject_id, segment_id, level, feature_id, feature, label, kind,
        min(support) as support,
        {% for figure in ['low_value', 'high_value'] %}
            {{ ordered('avg', figure) }} as {{ figure }},
        {% endfor %}
        {{ ordered('avg', 'effect * unit') }} as effect,
        min(effect_min * unit) as effect_min,
        max(effect_max * unit) as effect_max,
        max(greatest(-effect_min, effect_max)) as largest
    from votes
    group by all
)

select
    pooled.* exclude (largest),
    margin_to_noise,
    lender,
    sharer,
    {{
        objection(
            has_few_rows="coalesce(n_windows_weighed, 0) < 2 or n_legs < if(kind = 'bends', 2, 1)",
            is_correlated='lender is not null',
            is_unconfirmed='is_unconfirmed or (not is_trained and is_slight)'
        )
    }} as objection,
    case
        when support < {{ var('min_support') }} then if(largest > noise, 'disputed', 'none')
        when coalesce(margin_to_noise, 0) <= 1 then 'none'
        else kind
    end as direction
from pooled
inner join {{ ref('int_evidence') }} using (set_id)
inner join {{ ref('int_slight_features') }} using (set_id, level, feature_id)
left join weighed using (set_id, subject_id, segment_id)
left join neighbours using (set_id, level, feature_id)
