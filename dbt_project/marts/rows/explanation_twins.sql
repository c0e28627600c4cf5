{{ config(materialized="replaced_view") }}

with striking as (
    select
        * exclude (twins),
        unnest(twins) as twin,
        unnest(range(1, len(twins) + 1)) as twin_rank
    from {{ ref('int_twins') }}
)

select
    study,
    engine,
    seed,
    window_id,
    model,
    method,
    twin['row_a'] as row_a,
    twin['row_b'] as row_b,
    twin_rank,
    twin['gap'] as prediction_gap,
    twin['distance'] as shap_distance,
    twin_share
from striking
