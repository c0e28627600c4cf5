{{ config(materialized="replaced_view") }}

{% set bins = var('dependence_bins') %}

with counted as (
    select
        *,
        dense_rank() over (same_feature order by value, label) - 1 as value_number,
        count(distinct value) over same_feature as n_values,
        count(*) over same_feature >= 2 * n_values and bool_and(value % 1 = 0) over same_feature as is_count,
        count(label) over same_feature > 0 as is_text
    from {{ ref('feature_values') }}
    inner join {{ ref('stg_features') }} using (study, feature)
    where value is not null
    window same_feature as (partition by study, window_id, feature)
),

-- Neighbouring hours or weeks can have quite different effects, so whole numbers that recur get a bin each.
binned as (
    select
        *,
        case
            when
                is_text or n_values <= {{ bins }}
                or (n_values <= {{ var('dependence_values') }} and (kind = 'calendar' or is_count))
                then value_number
            else least(cast(floor(percentile * {{ bins }}) as bigint), {{ bins }} - 1)
        end as bin
    from counted
),

bins as (
    select
        study,
        window_id,
        feature_id,
        bin,
        feature,
        label,
        median(value) as feature_value,
        min(value) as value_min,
        max(value) as value_max,
        count(*) as n_rows
    from binned
    group by all
),

-- Once for each explanation, and on numbers alone: it is a member of several sets.
by_explanation as (
    select
        study, window_id, explanation_id, feature_id, bin,
        {{ significant('favg(shap.value)', 10) }} as shap
    from {{ ref('stg_shap_values') }} as shap
    inner join {{ ref('int_explanations') }} using (explanation_id)
    left join binned using (study, window_id, feature_id, row_id)
    group by all
)

select
    study,
    engine,
    method,
    eps,
    window_id,
    feature,
    bin,
    feature_value,
    label,
    n_rows,
    min(shap) as shap_min,
    median(shap) as shap_median,
    max(shap) as shap_max,
    count(*) as n_models,
    value_min,
    value_max,
    case
        when label is not null then label
        when value_min = value_max then printf('%.6g', value_min)
        else printf('%.6g to %.6g', value_min, value_max)
    end as bin_label,
    set_id
from by_explanation
inner join {{ ref('int_sound_members') }} using (study, window_id, explanation_id)
inner join bins using (study, window_id, feature_id, bin)
where is_distinct
group by all
