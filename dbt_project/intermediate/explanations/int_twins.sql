{{ config(materialized="ephemeral") }}

-- Lists cannot spill to disk, so pairs never go into one.
with firsts as (
    select
        *,
        unnest(chosen) as a
    from {{ ref('int_twin_rows') }}
),

paired as (
    select
        * exclude (chosen),
        unnest(chosen) as b
    from firsts
),

measured as (
    select
        * exclude (a, b),
        a['row_id'] as row_a,
        b['row_id'] as row_b,
        abs(a['prediction'] - b['prediction']) as gap,
        list_distance(a['shap'], b['shap']) as distance
    from paired
    where row_a < row_b
),

judged as (
    select
        *,
        gap <= quantile_cont(gap, 0.25) over fit
        and distance >= quantile_cont(distance, 0.75) over fit and distance > 0 as is_twin
    from measured
    window fit as (partition by study, engine, seed, window_id, model, method)
)

select
    * exclude (row_a, row_b, gap, distance, is_twin),
    count(*) as n_pairs,
    count(*) filter (is_twin) as n_twins,
    count(*) filter (is_twin) / count(*) as twin_share,
    max({ 'distance': distance, 'row_a': row_a, 'row_b': row_b, 'gap': gap }, {{ var('twins_kept') }})
    filter (is_twin) as twins
from judged
group by all
