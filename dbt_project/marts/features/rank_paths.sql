select
    study,
    engine,
    method,
    eps,
    level,
    window_id,
    feature,
    importance,
    share,
    rank,
    mean_rank,
    min_rank,
    max_rank,
    n_models,
    set_id
from {{ ref('int_window_importances') }}
inner join {{ ref('int_sets') }} using (set_id)
