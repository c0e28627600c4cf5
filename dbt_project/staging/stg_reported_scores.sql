{{ config(materialized="replaced_view") }}

select
    model_id, period, metric, score
from {{ source('raw', 'reported_scores') }}
