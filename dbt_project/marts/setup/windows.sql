with naive as (
    select
        study,
        window_id,
        first(naive order by coalesce(test_mae, test_log_loss) nulls last, naive) as best_naive,
        min(val_mae) as naive_val_mae,
        min(test_mae) as naive_test_mae
    from {{ ref('int_naive_scores') }}
    group by all
)

select
    study,
    window_id,
    train_start,
    train_end,
    val_start,
    val_end,
    test_start,
    test_end,
    train_steps,
    val_steps,
    test_steps,
    n_train,
    n_val,
    n_test,
    best_naive,
    naive_val_mae,
    naive_test_mae,
    label,
    window_key,
    rows_hash
from {{ ref('int_splits') }}
left join {{ ref('stg_windows') }} using (study, window_id)
left join naive using (study, window_id)
