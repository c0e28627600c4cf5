{{ config(materialized="view") }}

select
    study,
    engine,
    seed,
    window_id,
    model,
    row_id,
    series,
    "time",
    actual,
    prediction
from {{ source('raw', 'predictions') }}
inner join {{ source('raw', 'models') }} using (model_id)
inner join {{ source('raw', 'test_rows') }} using (study, window_id, row_id)
