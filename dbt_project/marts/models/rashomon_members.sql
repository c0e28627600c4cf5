select
    study,
    engine,
    seed,
    window_id,
    eps,
    model,
    family,
    copy_of
from {{ ref('int_models') }}
inner join {{ ref('int_copies') }} using (model_id)
inner join {{ ref('stg_tolerances') }} using (study)
where min_eps <= eps
