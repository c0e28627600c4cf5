with members as (
    select
        sets.*,
        models.seed,
        models.window_id,
        models.window_number,
        models.model_id,
        models.model,
        models.family,
        models.score_rank,
        copies.fingerprint,
        explanations.explanation_id,
        explanations.total_importance,
        coalesce(explanations.status = 'done', false) as is_explained,
        coalesce(explanations.is_sound, false) as is_sound,
        coalesce(explanations.has_rows, false) as has_rows,
        coalesce(explanations.is_best, false) as is_best
    from {{ ref('int_sets') }} as sets
    inner join {{ ref('int_models') }} as models using (study, engine)
    inner join {{ ref('int_copies') }} as copies using (model_id)
    left join {{ ref('int_explanations') }} as explanations using (model_id, method)
    where models.min_eps <= sets.eps
)

select
    *,
    not {{ speaks_for_its_copies('set_id, window_id, seed') }} as is_copy,
    -- A model that ignores its seed comes back in every fit of the window.
    {{ speaks_for_its_copies('set_id, window_id') }} as is_distinct
from members
