{{ config(materialized="replaced_view") }}

with reasons as (
    {{ row_reasons() }}
),

forecasts as (
    select
        study, set_id, window_id, row_id,
        median(prediction) as prediction,
        min(prediction) as least_prediction,
        max(prediction) as most_prediction
    from {{ ref('int_members') }}
    inner join {{ ref('stg_predictions') }} using (model_id)
    where is_distinct and is_sound and has_rows and period = 'test'
    group by all
)

select
    study,
    engine,
    method,
    sets.eps,
    window_id,
    row_id,
    -- Imports and studies of the first release have no names for their rows.
    coalesce(row_key, window_id || ':' || row_id) as "key",
    feature,
    given.value as feature_value,
    label,
    rank,
    middle * coalesce(spread, 1) as value,
    least_value * coalesce(spread, 1) as value_min,
    most_value * coalesce(spread, 1) as value_max,
    min_rank,
    max_rank,
    support,
    objection,
    among_top,
    among_top is not null as holds,
    prediction * coalesce(spread, 1) + coalesce(centre, 0) as prediction,
    least_prediction * coalesce(spread, 1) + coalesce(centre, 0) as prediction_min,
    most_prediction * coalesce(spread, 1) + coalesce(centre, 0) as prediction_max,
    {% for name, source in [('', ''), ('_min', 'least_'), ('_max', 'most_')] %}
        case
            when task = 'classification' and prediction is not null
                then {{ probability('forecasts.' ~ source ~ 'prediction') }}
        end as probability{{ name }},
    {% endfor %}
    case when spread is null then units else target_units end as units,
    set_id
from reasons
left join forecasts using (study, set_id, window_id, row_id)
inner join {{ ref('int_sets') }} as sets using (set_id, study)
inner join {{ ref('stg_studies') }} using (study)
inner join {{ ref('stg_features') }} using (study, feature_id)
left join {{ ref('stg_feature_values') }} as given using (study, window_id, row_id, feature_id)
left join {{ ref('int_row_scales') }} using (study, window_id, row_id)
