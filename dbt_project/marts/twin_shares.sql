{{ config(materialized="view") }}

select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    n_rows,
    count(*) as n_pairs,
    count(*) filter (is_twin) as n_twins,
    n_twins / n_pairs as twin_share
from {{ ref('int_row_pairs') }}
group by study, engine, seed, window_id, model, method, n_rows
