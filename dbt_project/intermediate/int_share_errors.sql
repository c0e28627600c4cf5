{{ config(materialized="ephemeral") }}

-- A share is a ratio of two means over rows. To first order, its error is the sum of one term a
-- block, and the terms' scatter gives its variance. Members share their rows, so their terms are
-- averaged before they are squared: more members do not shrink this noise.
with members as (
    select
        explanation_id,
        study,
        engine,
        method,
        eps,
        window_id,
        dense_rank() over (order by study, engine, method, eps, window_id) as pool_id
    from {{ ref('int_sound_members') }}
    where is_distinct
),

pools as (
    select distinct * exclude (explanation_id) from members
),

block_totals as (
    select
        explanation_id,
        level,
        block,
        {{ ordered('sum', 'value') }} as block_total
    from {{ ref('int_block_importances') }}
    group by all
),

terms as (
    select
        explanation_id,
        level,
        feature_id,
        block,
        -- As a decimal, so that the sum is the same in any order.
        cast(
            blocks.n_rows / whole.n_rows * (blocks.value - whole.share * block_total)
            / whole.total_importance as decimal(18, 15)
        ) as term
    from {{ ref('int_block_importances') }} as blocks
    inner join block_totals using (explanation_id, level, block)
    inner join {{ ref('int_importances') }} as whole using (explanation_id, level, feature_id)
    where whole.share is not null
),

pooled as (
    select
        pool_id,
        level,
        feature_id,
        block,
        cast(sum(term) as double) as term
    from members
    inner join terms using (explanation_id)
    group by all
),

scatter as (
    select
        pool_id,
        level,
        feature_id,
        count(*) as n_blocks,
        {{ ordered('sum', 'term * term') }} * n_blocks / nullif(n_blocks - 1, 0) as variance_of_sum
    from pooled
    group by pool_id, level, feature_id
)

select * exclude (pool_id)
from scatter
inner join pools using (pool_id)
