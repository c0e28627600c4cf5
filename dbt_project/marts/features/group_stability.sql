with tiers as (
    select set_id, level, feature_id, tier from {{ ref('int_chart_claims') }}
)

select
    study,
    engine,
    method,
    eps,
    feature as feature_group,
    importance, share, share_low, share_high, share_min, share_q10, share_q50, share_q90,
    share_max, rank, mean_rank, min_rank, max_rank, top_k_frequency, shap_cv, shap_range,
    n_models, n_windows,
    tier,
    set_id
from {{ ref('int_feature_stability') }}
inner join {{ ref('int_sets') }} using (set_id)
inner join tiers using (set_id, level, feature_id)
where level = 'group'
