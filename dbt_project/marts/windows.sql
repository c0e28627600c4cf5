with fitted as (
    select distinct study, window_id from {{ source('raw', 'models') }}
),

naive as (
    select
        study,
        window_id,
        first(naive order by test_mae nulls last, naive) as best_naive,
        min(val_mae) as naive_val_mae,
        min(test_mae) as naive_test_mae
    from {{ source('raw', 'naive_scores') }}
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
    naive_test_mae
from {{ source('raw', 'windows') }}
full join fitted using (study, window_id)
left join naive using (study, window_id)
