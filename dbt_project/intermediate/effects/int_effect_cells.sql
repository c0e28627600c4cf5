{{ config(materialized="ephemeral") }}

-- Each SHAP value of a member, once for each subject and segment that it counts toward.
with members as (
    select explanation_id, split_id, is_best
    from {{ ref('int_explanations') }}
    inner join {{ ref('int_splits') }} using (study, window_id)
    where is_sound and min_eps is not null and not is_copy
),

zones as (
    select
        subject_id, split_id, segment_id, row_id, block, zone, weight,
        len(feature_ids) as n_features,
        unnest(feature_ids) as feature_id
    from {{ ref('int_effect_rows') }}
    inner join {{ ref('int_effect_subjects') }} using (subject_id)
)

-- The mean of a group's values, each times their count, is the mean of their sums by row.
select
    explanation_id, is_best, subject_id, split_id, segment_id, row_id, block, zone, weight,
    value * n_features as value
from {{ ref('stg_shap_values') }}
inner join members using (explanation_id)
inner join zones using (split_id, row_id, feature_id)
