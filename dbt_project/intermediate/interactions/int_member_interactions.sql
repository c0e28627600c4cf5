with pairs as (
    select
        explanation_id, feature_id, other_feature_id, segment_id,
        {{ significant('fsum(absolute_sum) / sum(n_rows)', 10) }} as strength
    from {{ ref('int_pair_blocks') }}
    group by all
),

importances as (
    select explanation_id, segment_id, feature_id, value, total_importance
    from {{ ref('int_segment_importances') }}
    where level = 'feature'
)

select
    pairs.*,
    strength / nullif(own.total_importance, 0) as share,
    -- Trees build even a plain sum out of splits on both features, which leaves a little interaction.
    {{ var('min_interaction') }} * sqrt(own.value * other.value) as least_strength,
    rank() over (partition by pairs.explanation_id, pairs.segment_id order by strength desc) as rank
from pairs
inner join importances as own using (explanation_id, segment_id, feature_id)
inner join importances as other
    on
        pairs.explanation_id = other.explanation_id and pairs.segment_id = other.segment_id
        and pairs.other_feature_id = other.feature_id
