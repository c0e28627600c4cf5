{{ config(materialized="ephemeral") }}

-- Nothing is read twice and every step keeps the fit's keys, so a filter on a view reaches the scan.
with best as (
    select explanation_id, model_id, study, engine, seed, window_id, model, method, n_features
    from {{ ref('int_explanations') }}
    inner join (
        select study, count(*) as n_features from {{ source('raw', 'features') }} group by all
    ) using (study)
    where is_best
),

explained as (
    select
        best.*,
        row_id,
        list(feature_id order by feature_id) as ids,
        list(value order by feature_id) as given
    from best
    inner join {{ source('raw', 'shap_values') }} using (explanation_id)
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
    left join {{ source('raw', 'predictions') }} using (model_id, row_id)
    group by all
),

spread as (
    select
        * exclude (every_row),
        list_select(
            every_row, [place * len(every_row) // n_rows + 1 for place in range(n_rows)]
        ) as chosen
    from gathered
),

firsts as (
    select
        *,
        unnest(range(1, n_rows)) as place
    from spread
),

paired as (
    select
        * exclude (chosen, place),
        chosen[place] as a,
        unnest(chosen[place + 1:]) as b
    from firsts
),

measured as (
    select
        * exclude (a, b),
        a['row_id'] as row_a,
        b['row_id'] as row_b,
        abs(a['prediction'] - b['prediction']) as prediction_gap,
        list_distance(a['shap'], b['shap']) as shap_distance
    from paired
)

select
    *,
    prediction_gap <= quantile_cont(prediction_gap, 0.25) over explanation
    and shap_distance >= quantile_cont(shap_distance, 0.75) over explanation
    and shap_distance > 0 as is_twin
from measured
window explanation as (partition by study, engine, seed, window_id, model, method)
