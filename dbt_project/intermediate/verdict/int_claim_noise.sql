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

blocks as (
    select
        *,
        sum(value) over (partition by explanation_id, level, block) as block_total
    from {{ ref('int_block_importances') }}
),

-- What each block adds to the error of a member's share. A spell in which all features swell alike
-- adds nothing. A sampled explanation has fewer rows in a block, or none, and its terms scatter more.
block_terms as (
    select
        pool_id,
        window_id,
        level,
        feature_id,
        block,
        round(
            fsum(
                blocks.n_rows / whole.n_rows * (blocks.value - coalesce(share, 0) * block_total)
                / greatest(total_importance, 1e-300) / n_voters
            ), 12
        ) as term
    from voters
    inner join {{ ref('int_importances') }} as whole using (explanation_id)
    inner join blocks using (explanation_id, level, feature_id)
    group by all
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
