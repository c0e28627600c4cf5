{{ config(materialized="view") }}

with twins as (
    select
        *,
        count(*) over explanation / (n_rows * (n_rows - 1) / 2) as twin_share,
        row_number() over (explanation order by shap_distance desc, row_a, row_b) as twin_rank
    from {{ ref('int_row_pairs') }}
    where is_twin
    window explanation as (partition by study, engine, seed, window_id, model, method)
)

select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    row_a,
    row_b,
    twin_rank,
    prediction_gap,
    shap_distance,
    twin_share
from twins
where twin_rank <= {{ var('twins_kept') }}
