{{ config(materialized="replaced_view") }}

select
    correlations.study,
    a.feature as feature_a,
    b.feature as feature_b,
    correlation,
    a.feature_group = b.feature_group as same_group,
    n_rows
from {{ ref('int_feature_correlations') }} as correlations
inner join {{ ref('stg_features') }} as a on correlations.study = a.study and id_a = a.feature_id
inner join {{ ref('stg_features') }} as b on correlations.study = b.study and id_b = b.feature_id
