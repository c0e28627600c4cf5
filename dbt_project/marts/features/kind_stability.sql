select
    study,
    engine,
    method,
    eps,
    kind,
    count(*) as n_features,
    {{ ordered('sum', 'share') }} as share,
    {{ ordered('avg', 'shap_cv') }} as mean_shap_cv,
    median(shap_cv) as median_shap_cv,
    set_id
from {{ ref('feature_stability') }}
group by all
