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
        list_sort(list({ 'id': feature_id, 'value': value })) as cells,
        [cell['id'] for cell in cells] as ids,
        [cell['value'] for cell in cells] as given
    from best
    inner join {{ ref('stg_shap_values') }} using (explanation_id)
    group by explanation_id, model_id, study, engine, seed, window_id, model, method, n_features, row_id
),

-- Lists cannot spill to disk, so none is sorted as it is gathered.
gathered as (
    select
        study, engine, seed, window_id, model, method,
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
)

select
    * exclude (every_row),
    list_select(
        every_row, [position * len(every_row) // n_rows + 1 for position in range(n_rows)]
    ) as chosen
from gathered
