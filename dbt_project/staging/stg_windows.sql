{{ config(materialized="replaced_view") }}

select
    study, window_id, window_key, rows_hash, label,
    train_start, train_end, val_start, val_end, test_start, test_end,
    train_steps, val_steps, test_steps, n_train, n_val, n_test
from {{ source('raw', 'windows') }}
