{{ config(materialized="replaced_view") }}

with striking as (
    select
        * exclude (twins),
        unnest(list_reverse_sort(twins)[1:{{ var('twins_kept') }}]) as twin,
        unnest(range(1, least(len(twins), {{ var('twins_kept') }}) + 1)) as twin_rank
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
