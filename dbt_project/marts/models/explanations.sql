with counted as (
    select distinct
        explanation_id,
        n_rows as rows_found
    from {{ ref('int_importances') }}
)

select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    family,
    status,
    base_value,
    coalesce(rows_found, n_rows) as n_rows,
    is_exact,
    additivity_error,
    case when additivity_error is not null then additivity_limit end as additivity_limit,
    total_importance,
    importance_ratio,
    is_sound,
    reason,
    min_eps
from {{ ref('int_explanations') }}
left join counted using (explanation_id)
