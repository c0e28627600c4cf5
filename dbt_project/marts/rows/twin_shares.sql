{{ config(materialized="replaced_view") }}

select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    n_rows,
    n_pairs,
    n_twins,
    twin_share
from {{ ref('int_twins') }}
