{{ config(materialized="ephemeral") }}

-- Nothing is read twice and every step keeps the fit's keys, so a filter on a view reaches the scan.
-- Lists cannot spill to disk, so pairs never go into one, and none is sorted as it is gathered.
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
        list_sort(list({ 'id': feature_id, 'value': value })) as cells,
        [cell['id'] for cell in cells] as ids,
        [cell['value'] for cell in cells] as given
    from best
    inner join {{ ref('stg_shap_values') }} using (explanation_id)
    group by explanation_id, model_id, study, engine, seed, window_id, model, method, n_features, row_id
),

gathered as (
    select
        study,
        engine,
        seed,
        window_id,
        model,
        method,
        list_sort(list(
            {
                'row_id': row_id,
                -- Imports have no predictions, but the sums of their values differ by as much.
                'prediction': coalesce(prediction, list_sum(given)),
                'shap': case
                    when len(given) = n_features then given
                    else [coalesce(given[list_position(ids, id)], 0) for id in range(n_features)]
                end
            }
        )) as every_row,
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
