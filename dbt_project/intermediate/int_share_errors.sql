{{ config(materialized="ephemeral") }}

-- The scatter of a share's terms over blocks gives its variance. Members share their rows, so their
-- terms are averaged before they are squared: more members do not shrink this noise.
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

pooled as (
    select
        pool_id,
        level,
        feature_id,
        block,
        cast(sum(term) as double) as term
    from members
    inner join {{ ref('int_block_terms') }} using (explanation_id)
    where has_share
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
