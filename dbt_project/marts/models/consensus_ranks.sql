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
    n_models,
    set_id
from {{ ref('int_consensus') }}
inner join {{ ref('int_sets') }} using (set_id)
where level = 'feature' and aggregation = 'rank' and scope = 'sound'
