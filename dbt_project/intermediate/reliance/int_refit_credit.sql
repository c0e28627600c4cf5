-- Mean |SHAP| of each variable, in the models that were refitted without one and in their reference.
with features as (
    select explanation_id, study, engine, window_id, left_out, feature_id, variable
    from {{ ref('stg_refits') }}
    inner join {{ ref('stg_explanations') }} using (model_id)
    inner join {{ ref('stg_features') }} using (study)
),

by_row as (
    select study, engine, window_id, left_out, variable, row_id, fsum(value) as value
    from {{ ref('stg_shap_values') }}
    inner join features using (explanation_id, feature_id)
    group by all
)

select study, engine, window_id, left_out, variable, {{ significant('favg(abs(value))', 10) }} as importance
from by_row
group by all
