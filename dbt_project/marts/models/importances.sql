select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    feature,
    family,
    value,
    share,
    rank,
    is_sound
from {{ ref('int_importances') }}
inner join {{ ref('int_explanations') }} using (explanation_id)
where level = 'feature'
