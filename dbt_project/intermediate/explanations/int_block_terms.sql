-- A share is a ratio of two means over rows. To first order, its error is the sum of one term a
-- block. A spell in which all features swell alike adds nothing. A sampled explanation has fewer
-- rows in a block, or none, and its terms scatter more.
{{ config(materialized="ephemeral") }}

with totals as (
    select explanation_id, level, segment_id, block, fsum(value) as block_total
    from {{ ref('int_block_importances') }}
    group by all
)

select
    explanation_id,
    level,
    feature_id,
    segment_id,
    block,
    whole.share is not null as has_share,
    -- As a decimal, so that sums are the same in any order.
    cast(
        coalesce(
            blocks.n_rows / whole.n_rows * (blocks.value - share * block_total) / total_importance, 0
        ) as decimal(18, 15)
    ) as term
from {{ ref('int_block_importances') }} as blocks
inner join totals using (explanation_id, level, segment_id, block)
inner join {{ ref('int_segment_importances') }} as whole
    using (explanation_id, level, feature_id, segment_id)
