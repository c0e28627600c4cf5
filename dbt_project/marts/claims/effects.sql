select
    study,
    engine,
    method,
    sets.eps,
    feature,
    label,
    segment,
    segment_column,
    segment_value,
    direction,
    objection is null as holds,
    low_value,
    high_value,
    effect,
    effect_min,
    effect_max,
    target_units as units,
    points,
    points_min,
    points_max,
    support,
    margin_to_noise,
    objection,
    set_id
from {{ ref('int_effect_claims') }}
inner join {{ ref('int_sets') }} as sets using (set_id)
inner join {{ ref('int_segments') }} using (study, segment_id)
inner join {{ ref('stg_studies') }} using (study)
left join {{ ref('int_effect_points') }} using (set_id, subject_id, segment_id)
where level = 'feature'
