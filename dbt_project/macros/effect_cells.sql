{#
Each SHAP value of `explanations`, once for each subject and segment that it counts toward. That relation has
explanation_id and split_id. A value that counts toward no subject has a NULL subject_id: outer joins keep
their order, where the planner would list every cell of every explanation first.
#}
{% macro effect_cells(explanations) -%}
with zones as (
    select
        subject_id, split_id, segment_id, row_id, block, zone, weight,
        len(feature_ids) as n_features,
        unnest(feature_ids) as feature_id
    from {{ ref('int_effect_rows') }}
    inner join {{ ref('int_effect_subjects') }} using (subject_id)
    where split_id in (select split_id from {{ explanations }})
    -- In the order of the SHAP values, which then find their rows in the processor's cache.
    order by split_id, row_id
),

chosen as (
    select * from {{ ref('stg_shap_values') }}
    where explanation_id in (select explanation_id from {{ explanations }})
)

-- The mean of a group's values, each times their count, is the mean of their sums by row.
select
    explanation_id, subject_id, split_id, segment_id, row_id, block, zone, weight,
    value * n_features as value
from chosen
left join (select explanation_id, split_id from {{ explanations }}) using (explanation_id)
left join zones using (split_id, row_id, feature_id)
{%- endmacro %}
