select
    study,
    engine,
    seed,
    window_id,
    method,
    eps,
    explanation_id,
    model_id,
    model,
    family,
    is_best,
    -- A model that ignores its seed comes back in every fit of the window.
    row_number() over (
        partition by study, engine, window_id, method, eps, fingerprint order by seed
    ) = 1 as is_distinct
from {{ ref('int_explanations') }}
inner join {{ ref('stg_tolerances') }} using (study)
where is_sound and not is_copy and min_eps <= eps
