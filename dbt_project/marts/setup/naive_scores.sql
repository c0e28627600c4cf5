select
    study,
    window_id,
    naive,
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
    test_auc
from {{ ref('int_naive_scores') }}
