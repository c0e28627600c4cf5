{{ config(materialized="view") }}

{% set bins = var('dependence_bins') %}

with counted as (
    select
        *,
        dense_rank() over (same_feature order by value nulls last) - 1 as value_number,
        count(distinct value) over same_feature as n_values
    from {{ ref('feature_values') }}
    where value is not null
    window same_feature as (partition by study, window_id, feature)
),

-- Equal values stay together. Text, and features with few values, get a bin for each value.
binned as (
    select
        *,
        case
            when label is not null or n_values <= {{ bins }} then value_number
            else least(cast(floor(percentile * {{ bins }}) as bigint), {{ bins }} - 1)
        end as bin
    from counted
),

described as (
    select
        study,
        window_id,
        feature,
        row_id,
        bin,
        label,
        median(value) over same_bin as feature_value,
        count(*) over same_bin as n_rows
    from binned
    window same_bin as (partition by study, window_id, feature, bin)
),

by_member as (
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
        explanation_id,
        {{ significant('favg(value)', 10) }} as shap
    from {{ ref('int_sound_members') }}
    inner join {{ source('raw', 'shap_values') }} using (explanation_id)
    inner join {{ source('raw', 'features') }} using (study, feature_id)
    inner join described using (study, window_id, feature, row_id)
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
    count(*) as n_models
from by_member
group by all
