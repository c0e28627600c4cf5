{{ config(materialized="replaced_view") }}

-- What is ranked at each level. A group goes by the id of its first feature.
select
    study,
    'feature' as level,
    feature_id,
    feature,
    kind = 'covariate' as is_covariate
from {{ ref('stg_features') }}

union all

select
    study,
    'group' as level,
    group_id as feature_id,
    feature_group as feature,
    bool_and(kind = 'covariate') as is_covariate
from {{ ref('stg_features') }}
group by all
