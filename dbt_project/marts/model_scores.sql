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
    metric,
    score_rank,
    case when loss = best_loss then 0 else (loss - best_loss) / nullif(abs(best_loss), 0) end as gap,
    min_eps,
    1 - test_mae / nullif(naive_test_mae, 0) as skill,
    copy_of,
    failure
from {{ ref('int_models') }}
left join {{ ref('windows') }} using (study, window_id)
