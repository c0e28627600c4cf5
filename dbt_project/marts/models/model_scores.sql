with scores as (
    select model_id, {{ scores_as_columns() }}
    from {{ ref('int_scores') }}
    group by all
)

select
    study,
    engine,
    seed,
    window_id,
    model,
    family,
    val_mae,
    test_mae,
    val_rmse,
    test_rmse,
    val_ic,
    test_ic,
    val_log_loss,
    test_log_loss,
    val_brier,
    test_brier,
    val_auc,
    test_auc,
    metric,
    score_rank,
    gap,
    min_eps,
    skill,
    copy_of,
    failure
from {{ ref('int_models') }}
inner join {{ ref('int_copies') }} using (model_id)
left join scores using (model_id)
left join {{ ref('int_model_skill') }} using (model_id)
