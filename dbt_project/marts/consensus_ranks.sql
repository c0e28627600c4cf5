select
    study,
    engine,
    seed,
    window_id,
    method,
    eps,
    feature,
    rank,
    mean_rank,
    n_models
from {{ ref('int_consensus') }}
where level = 'feature' and aggregation = 'rank' and scope = 'sound'
