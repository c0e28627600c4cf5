{{ config(materialized="ephemeral") }}

-- Members share their training rows and their explained rows, so they can all agree on an accident
-- of either. Neither noise shrinks with more members.
with voters as (
    select
        *,
        count(*) over (partition by pool_id, window_id) as n_voters
    from {{ ref('int_voters') }}
    where has_rows
),

block_terms as (
    select pool_id, window_id, level, feature_id, block, cast(sum(term) as double) / n_voters as term
    from voters
    inner join {{ ref('int_block_terms') }} using (explanation_id)
    group by pool_id, window_id, level, feature_id, block, n_voters
),

row_noise as (
    select pool_id, window_id, level, feature_id, list(term order by block) as terms
    from block_terms
    group by all
),

totals as (
    select distinct explanation_id, level, total_importance from {{ ref('int_importances') }}
),

-- In a regression on n independent rows, the mean |SHAP| of a feature has a standard error of
-- about MAE / √n.
training_noise as (
    select
        pool_id,
        window_id,
        level,
        {{ ordered('avg', 'val_mae / nullif(total_importance, 0)') }}
        / sqrt(n_train / coalesce(label_span, 1)) as training_error
    from voters
    inner join totals using (explanation_id)
    inner join {{ source('raw', 'windows') }} using (study, window_id)
    inner join {{ source('raw', 'studies') }} using (study)
    group by pool_id, window_id, level, n_train, label_span
)

select *
from row_noise
left join training_noise using (pool_id, window_id, level)
