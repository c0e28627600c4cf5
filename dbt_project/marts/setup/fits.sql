with counts as (
    select
        study,
        engine,
        seed,
        window_id,
        count(*) as n_models,
        count(failure) as n_failed
    from {{ ref('stg_models') }}
    group by all
)

select
    study,
    engine,
    seed,
    window_id,
    coalesce(n_models, 0) as n_models,
    coalesce(n_failed, 0) as n_failed,
    data_hash,
    settings,
    versions,
    fit_seconds,
    explain_seconds,
    finished_at
from {{ ref('stg_fits') }}
left join counts using (study, engine, seed, window_id)
