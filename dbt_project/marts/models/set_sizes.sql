with best as (
    select distinct study, engine, seed, window_id, best_loss, is_gain
    from {{ ref('int_models') }}
    inner join {{ ref('stg_metrics') }} using (metric)
)

select
    study,
    engine,
    seed,
    window_id,
    method,
    eps,
    (best_loss + abs(best_loss) * eps) * if(is_gain, -1, 1) as score_limit,
    n_members,
    n_distinct,
    n_sound,
    n_unsound,
    n_unexplained,
    n_families,
    families,
    set_id
from {{ ref('int_set_sizes') }}
inner join {{ ref('int_sets') }} using (set_id)
inner join best using (study, engine, seed, window_id)
