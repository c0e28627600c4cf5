with explanations as (
    select
        explanation_id,
        study,
        is_finite
    from {{ ref('stg_explanations') }}
    inner join {{ ref('stg_models') }} using (model_id)
    where status = 'done'
),

from_rows as (
    select
        explanation_id,
        level,
        feature_id,
        segment_id,
        cast(sum(n_rows) as bigint) as n_rows,
        case
            when count(value) = count(*) then {{ ordered('sum', 'value * n_rows') }} / sum(n_rows)
        end as value
    from {{ ref('int_block_importances') }}
    group by all
),

-- Without rows there are no signs to add up, so these have no group level.
imported as (
    select
        explanation_id,
        'feature' as level,
        feature_id,
        0 as segment_id,
        coalesce(value, 0) as value
    from explanations
    anti join from_rows using (explanation_id)
    inner join {{ ref('stg_features') }} using (study)
    left join {{ ref('stg_importances') }} using (explanation_id, feature_id)
),

combined as (
    select * from from_rows
    union all by name
    select * from imported
),

totals as (
    select
        explanation_id,
        level,
        segment_id,
        {{ ordered('sum', 'value') }} as total,
        count(*) as n_features
    from combined
    group by all
),

finite as (
    select
        explanation_id,
        level,
        feature_id,
        feature,
        segment_id,
        n_rows,
        n_features,
        coalesce(is_finite, true) and isfinite(total) as is_usable,
        case when is_usable then combined.value end as importance,
        case when is_usable then totals.total end as total_importance
    from combined
    inner join totals using (explanation_id, level, segment_id)
    inner join explanations using (explanation_id)
    inner join {{ ref('stg_levels') }} using (study, level, feature_id)
)

select
    explanation_id,
    level,
    feature_id,
    feature,
    segment_id,
    n_rows,
    n_features,
    importance as value,
    total_importance,
    importance / nullif(total_importance, 0) as share,
    {{ average_rank('importance', 'explanation_id, level, segment_id') }} as rank
from finite
