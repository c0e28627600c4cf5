{{ config(materialized="replaced_view") }}

{% set fixed = [
    'study', 'engine', 'seed', 'window_id', 'model', 'family', 'method', 'row_id', 'feature', 'variable',
    'value', 'value_in_units', 'feature_value', 'label', 'series', 'time', 'key', 'segments', 'is_extra',
    'min_eps', 'is_sound',
] %}

with segments as (
    select study, window_id, row_id, map(list(segment_column), list(segment_value)) as segments
    from {{ ref('stg_segments') }}
    group by all
)

select
    study,
    engine,
    seed,
    window_id,
    model,
    family,
    method,
    row_id,
    feature,
    variable,
    shap.value,
    -- A scaled panel that format 1 stored does not have the scales of its series.
    shap.value
    * coalesce(spread, case when not contains(coalesce(units, ''), 'standard deviations') then 1 end)
        as value_in_units,
    given.value as feature_value,
    label,
    series,
    "time",
    row_key as "key",
    segments.segments,
    coalesce(is_extra, false) as is_extra,
    min_eps,
    is_sound
{{ segment_columns(ref('stg_segments'), 'segments.segments', fixed) }}
from {{ ref('stg_shap_values') }} as shap
inner join {{ ref('int_explanations') }} using (explanation_id)
inner join {{ ref('stg_studies') }} using (study)
inner join {{ ref('stg_features') }} using (study, feature_id)
left join {{ ref('stg_feature_values') }} as given using (study, window_id, row_id, feature_id)
left join {{ ref('int_row_scales') }} using (study, window_id, row_id)
left join segments using (study, window_id, row_id)
