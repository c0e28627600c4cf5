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

described as (
    select
        study,
        window_id,
        feature,
        feature_id,
        row_id,
        bin,
        label,
        median(value) over same_bin as feature_value,
        min(value) over same_bin as value_min,
        max(value) over same_bin as value_max,
        count(*) over same_bin as n_rows
    from binned
    window same_bin as (partition by study, window_id, feature, bin)
),

by_member as (
    select
        study, engine, method, eps, set_id, window_id, feature, bin,
        feature_value, value_min, value_max, label, n_rows, explanation_id,
        {{ significant('favg(value)', 10) }} as shap
    from {{ ref('int_sound_members') }}
    inner join {{ ref('stg_shap_values') }} using (explanation_id)
    inner join described using (study, window_id, feature_id, row_id)
    where is_distinct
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
from by_member
group by all
