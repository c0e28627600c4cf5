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
        models.fingerprint,
        models.score_rank,
        models.min_eps
    from {{ source('raw', 'explanations') }} as explanations
    inner join {{ ref('int_audit') }} as audit using (explanation_id)
    inner join {{ ref('int_models') }} as models using (model_id)
)

select
    *,
    -- Of models that predict the same, one with a sound explanation speaks for all.
    row_number() over (
        fit_and_method_copies order by is_sound desc, total_importance is null, score_rank
    ) > 1 as is_copy,
    is_sound and min_eps is not null
    and row_number() over (fit_and_method order by is_sound desc, score_rank) = 1 as is_best
from audited
window
    fit_and_method as (partition by study, engine, seed, window_id, method),
    fit_and_method_copies as (partition by study, engine, seed, window_id, method, fingerprint)
