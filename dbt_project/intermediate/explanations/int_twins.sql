{{ config(materialized="ephemeral") }}

-- Nothing is read twice and every step keeps the fit's keys, so a filter on a view reaches the scan.
with widths as (
    select study, count(*) as n_features
    from {{ ref('stg_features') }}
    group by all
),

best as (
    select explanation_id, model_id, study, engine, seed, window_id, model, method, n_features
    from {{ ref('int_explanations') }}
    inner join widths using (study)
    where is_best
),

predictions as (
    select * from {{ ref('stg_predictions') }}
    where period = 'test'
),

explained as (
    select
        best.*,
        row_id,
        list(feature_id order by feature_id) as ids,
        list(value order by feature_id) as given
    from best
    inner join {{ ref('stg_shap_values') }} using (explanation_id)
    group by all
),

gathered as (
    select
        study,
        engine,
        seed,
        window_id,
        model,
        method,
        list(
            {
                'row_id': row_id,
                -- Imports have no predictions, but the sums of their values differ by as much.
                'prediction': coalesce(prediction, list_sum(given)),
                'shap': case
                    when len(given) = n_features then given
                    else [coalesce(given[list_position(ids, id)], 0) for id in range(n_features)]
                end
            }
            order by row_id
        ) as every_row,
        least(count(*), {{ var('twin_rows') }}) as n_rows
    from explained
    left join predictions using (model_id, row_id)
    group by all
),

spread as (
    select
        * exclude (every_row),
        list_select(
            every_row, [position * len(every_row) // n_rows + 1 for position in range(n_rows)]
        ) as chosen
    from gathered
),

firsts as (
    select
        *,
        unnest(chosen) as a
    from spread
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

quartiles as (
    select
        * exclude (row_a, row_b, gap, distance),
        quantile_cont(gap, 0.25) as small_gap,
        quantile_cont(distance, 0.75) as large_distance,
        list({ 'distance': distance, 'row_a': row_a, 'row_b': row_b, 'gap': gap }) as pairs
    from measured
    group by all
)

select
    * exclude (pairs),
    len(pairs) as n_pairs,
    [
        pair for pair in pairs
        if pair['gap'] <= small_gap and pair['distance'] >= large_distance and pair['distance'] > 0
    ] as twins,
    len(twins) / n_pairs as twin_share
from quartiles
