select
    study,
    feature,
    feature_id as position,
    feature_group,
    kind,
    variable,
    feature_described as description,
    feature_group_described as group_description,
    variable_described as variable_description
from {{ ref('stg_features') }}
inner join {{ described('feature', 'feature') }} using (study, feature)
inner join {{ described('group', 'feature_group') }} using (study, feature_group)
inner join {{ described('variable', 'variable') }} using (study, variable)
