{{ config(materialized="replaced_view") }}

{% set parts = 8 %}

with members as not materialized (
    select study, set_id, window_id, explanation_id, model_id, hash(set_id, window_id) % {{ parts }} as part
    from {{ ref('int_members') }}
    where is_distinct and is_sound and has_rows
),

-- In parts, since a window function over several hundred million values needs gigabytes despite spilling.
voted as not materialized (
    {% for part in range(parts) %}
        ({{ row_votes('(from members where part = %d)' % part, 'study, set_id, window_id, row_id') }})
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

reasons as (
    {{ row_reasons('voted') }}
),

forecasts as (
    select distinct
        study, set_id, window_id, row_id,
        median(prediction) over same_row as prediction,
        min(prediction) over same_row as least_prediction,
        max(prediction) over same_row as most_prediction
    from members
    inner join {{ ref('stg_predictions') }} using (model_id)
    where period = 'test'
    window same_row as (partition by study, set_id, window_id, row_id)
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
