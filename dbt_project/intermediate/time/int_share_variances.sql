{{ config(materialized="ephemeral") }}

-- In a regression on n rows, a share has a standard error of about MAE / √n over the total importance.
with sizes as (
    select
        set_id, study, window_id,
        {{ ordered('avg', 'members.total_importance') }} as total,
        max(n_rows) as n_explained
    from {{ ref('int_headline_members') }} as members
    inner join {{ ref('int_explanations') }} using (study, window_id, explanation_id)
    group by all
),

training_sizes as (
    select * from {{ ref('int_training_sizes') }}
    where segment_id = 0
),

closest as (
    select study, id_a as feature_id, max(correlation) as correlation
    from {{ ref('int_level_correlations') }}
    where level = 'feature'
    group by all
)

select
    set_id, study, window_id, feature_id, feature,
    case when splitting = 'rolling_origin' then n_independent end as n_growing,
    coalesce(share_variance, 0) as row_variance,
    coalesce(pow(typical_error / nullif(total, 0), 2), 0)
    / coalesce(n_independent, n_explained, {{ var('assumed_rows') }})
    / greatest(1 - pow(coalesce(correlation, 0), 2), 1e-6) as training_variance
from {{ ref('int_window_importances') }}
inner join sizes using (set_id, window_id)
inner join {{ ref('stg_studies') }} using (study)
inner join {{ ref('int_set_windows') }} using (set_id, window_id)
left join training_sizes using (study, window_id)
left join closest using (study, feature_id)
where level = 'feature'
