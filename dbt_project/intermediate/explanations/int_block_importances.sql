-- This reads every SHAP value, so all that it joins them to is on integer keys.
-- Outer joins keep their order: the planner would otherwise list every row of every explanation first.
with blocks as (
    select * from {{ ref('int_segment_rows') }}
),

explanations as (
    select explanation_id, study, split_id
    from {{ ref('stg_explanations') }}
    inner join {{ ref('int_models') }} using (model_id)
),

features as (
    select explanation_id, feature_id, group_id, group_size
    from explanations
    inner join {{ ref('stg_features') }} using (study)
),

feature_sums as (
    select
        explanation_id, feature_id, segment_id, block,
        fsum(abs(value)) as total,
        count(*) as n_rows,
        count(value) = count(*) as is_finite
    from {{ ref('stg_shap_values') }}
    left join explanations using (explanation_id)
    left join blocks using (split_id, row_id)
    group by all
),

-- Features of a group can cancel, so they are added up in each row before the sign is dropped.
group_rows as (
    select
        explanation_id, group_id, row_id,
        -- This repeats the condition below, and keeps the planner from summing before it joins.
        fsum(if(group_size > 1, value, 0)) as value
    from {{ ref('stg_shap_values') }}
    inner join features using (explanation_id, feature_id)
    where group_size > 1
    group by all
),

sums as (
    select explanation_id, 'feature' as level, feature_id, segment_id, block, total
    from feature_sums

    union all

    select explanation_id, 'group' as level, feature_id, segment_id, block, total
    from feature_sums
    inner join features using (explanation_id, feature_id)
    where group_size = 1

    union all

    select
        explanation_id, 'group' as level, group_id as feature_id, segment_id, block,
        fsum(abs(value)) as total
    from group_rows
    left join explanations using (explanation_id)
    left join blocks using (split_id, row_id)
    group by all
),

imported_sizes as (
    select
        explanation_id, block,
        count(*) as n_imported
    from {{ ref('int_imported_rows') }}
    inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
    group by all
),

sizes as (
    select
        explanation_id, segment_id, block,
        coalesce(max(n_imported), max(n_rows)) as n_rows,
        bool_and(is_finite) as is_finite
    from feature_sums
    left join imported_sizes using (explanation_id, block)
    where segment_id is distinct from -1
    group by all
)

select
    explanation_id, level, feature_id, segment_id, block, n_rows,
    case
        when is_finite and isfinite(coalesce(total, 0))
            then {{ significant('coalesce(total, 0) / n_rows', 13) }}
    end as value
from sizes
inner join explanations using (explanation_id)
inner join {{ ref('stg_levels') }} using (study)
left join sums using (explanation_id, level, feature_id, segment_id, block)
