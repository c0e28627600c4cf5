{{ config(materialized="replaced_view") }}

select
    study, window_id, naive, period, metric, score
from {{ source('raw', 'reported_naive_scores') }}
