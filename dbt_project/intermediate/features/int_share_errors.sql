{{ config(materialized="ephemeral") }}

-- The scatter of a share's terms over blocks gives its variance. Members share their rows, so their
-- terms are averaged before they are squared: more members do not shrink this noise.
with pooled as (
    select
        set_id,
        window_id,
        level,
        feature_id,
        block,
        cast(sum(term) as double) as term
    from {{ ref('int_sound_members') }}
    inner join {{ ref('int_block_terms') }} using (explanation_id)
    where is_distinct and has_share and segment_id = 0
    group by all
)

select
    set_id,
    window_id,
    level,
    feature_id,
    count(*) as n_blocks,
    {{ ordered('sum', 'term * term') }} * n_blocks / nullif(n_blocks - 1, 0) as variance_of_sum
from pooled
group by set_id, window_id, level, feature_id
