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
    n_models
from {{ ref('int_window_importances') }}
