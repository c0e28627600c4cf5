-- Members share their training rows and their explained rows, so they can all agree on an accident
-- of either. Neither noise shrinks with more members.
with members as (
    select
        set_id,
        study,
        engine,
        window_id,
        model_id,
        explanation_id,
        count(*) over (partition by set_id, window_id) as n_members
    from {{ ref('int_members') }}
    where is_distinct and is_sound and has_rows
),

block_terms as (
    select
        set_id, window_id, level, segment_id, feature_id, block,
        cast(sum(term) as double) / n_members as term
    from members
    inner join {{ ref('int_block_terms') }} using (explanation_id)
    group by set_id, window_id, level, segment_id, feature_id, block, n_members
),

row_noise as (
    select set_id, window_id, level, segment_id, feature_id, list(term order by block) as terms
    from block_terms
    group by all
),

totals as (
    select distinct explanation_id, level, segment_id, total_importance
    from {{ ref('int_segment_importances') }}
),

-- In a regression on n independent rows, the mean |SHAP| of a feature has a standard error of
-- about MAE / √n.
training_noise as (
    select
        set_id,
        window_id,
        level,
        segment_id,
        {{ ordered('avg', 'typical_error / nullif(total_importance, 0)') }}
        / sqrt(n_independent / coalesce(rows_as_one, 1)) as training_error
    from members
    inner join totals using (explanation_id)
    inner join {{ ref('int_typical_errors') }} using (model_id)
    inner join {{ ref('int_training_sizes') }} using (study, window_id, segment_id)
    left join {{ ref('int_error_memory') }} using (study, engine)
    group by set_id, window_id, level, segment_id, n_independent, rows_as_one
)

select *
from row_noise
left join training_noise using (set_id, window_id, level, segment_id)
