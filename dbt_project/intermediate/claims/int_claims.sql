-- A row for each position in the order. Its claim is that the features up to here lead.
with shares as (
    select
        *,
        {{ carries_weight('share', 'set_id, level, window_id') }} as carries_weight
    from {{ ref('int_claim_support') }}
),

positions as (
    select
        set_id,
        level,
        position,
        feature_id,
        feature,
        count(*) as n_windows_explained,
        min(support) as support,
        min(support_in_order) as support_in_order,
        bool_or(carries_weight) as carries_weight
    from shares
    group by all
),

judged as (
    select
        positions.* exclude (support, support_in_order, n_windows_explained),
        if(n_windows_explained = n_windows, positions.support, 0) as least_support,
        if(n_windows_explained = n_windows, positions.support_in_order, 0) as least_support_in_order,
        gap_to_noise,
        count(*) over (partition by set_id, level) as n_features,
        position < n_features and position <= {{ var('max_claim_depth') }} as is_claim,
        case
            when not is_claim then 'untested'
            when obstacle = 'no_skill' then 'no_skill'
            when obstacle is not null then 'insufficient_evidence'
            when least_support < {{ var('min_support') }} then 'disagreement'
            when gap_to_noise <= 1 then 'noise'
            when has_drifted then 'drift'
        end as objection
    from positions
    inner join {{ ref('int_evidence') }} using (set_id)
    left join {{ ref('int_claim_gaps') }} using (set_id, level, position)
)

select
    * exclude (least_support, least_support_in_order),
    least_support as support,
    least_support_in_order as support_in_order,
    objection is null as holds,
    bool_and(objection is null) over so_far and least_support_in_order >= {{ var('min_support') }}
        as holds_in_order,
    case
        when is_claim then list(feature) over (
            partition by set_id, level order by position rows {{ var('max_claim_depth') }} preceding
        )
    end as features,
    cast(count(*) filter (objection is null) over so_far + if(objection is null, 0, 1) as integer) as stretch,
    -- What follows the last cut that holds is only left over, and no claim covers it.
    case
        when bool_or(objection is null) over (partition by set_id, level order by position desc)
            then stretch
    end as tier
from judged
window so_far as (partition by set_id, level order by position)
