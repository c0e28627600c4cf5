{{ config(tags='guard') }}

-- Times are on the wall clock, which may go back by an hour.
select study, window_id
from {{ ref('stg_windows') }}
where train_end > val_start + interval 1 hour or val_end > test_start + interval 1 hour
