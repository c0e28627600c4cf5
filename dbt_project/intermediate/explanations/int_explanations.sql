with audited as (
    select
        explanations.* exclude (reason, is_finite, prediction_std, rounding_error),
        audit.* exclude (explanation_id),
        audit.reason is null as is_sound,
        models.study,
        models.engine,
        models.seed,
        models.window_id,
        models.window_number,
        models.model,
        models.family,
        copies.fingerprint,
        models.score_rank,
        models.min_eps
    from {{ ref('stg_explanations') }} as explanations
    inner join {{ ref('int_audit') }} as audit using (explanation_id)
    inner join {{ ref('int_models') }} as models using (model_id)
    inner join {{ ref('int_copies') }} as copies using (model_id)
)

select
    *,
    not {{ speaks_for_its_copies('study, engine, seed, window_id, method') }} as is_copy,
    is_sound and min_eps is not null
    and row_number() over (
        partition by study, engine, seed, window_id, method order by is_sound desc, score_rank
    ) = 1 as is_best
from audited
