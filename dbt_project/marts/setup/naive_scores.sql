select
    study,
    window_id,
    naive,
    val_mae,
    test_mae,
    val_rmse,
    test_rmse,
    val_ic,
    test_ic
from {{ ref('int_naive_scores') }}
