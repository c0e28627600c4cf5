-- A row for each position in the order. Its claim is that the features up to here lead.
with shares as (
    select
        *,
        {{ carries_weight('share', 'scope_id, window_id') }} as carries_weight
    from {{ ref('int_rank_support') }}
),

positions as (
    select
        scope_id,
        position,
        feature_id,
        feature,
        count(*) as n_windows_explained,
        min(support) as least_support,
        min(support_in_order) as least_support_in_order,
        bool_or(carries_weight) as carries_weight
    from shares
    group by all
),

measured as (
    select
        *,
        if(n_windows_explained = n_windows, least_support, 0) as support,
        if(n_windows_explained = n_windows, least_support_in_order, 0) as support_in_order,
        count(*) over (partition by scope_id) as n_features,
        position < n_features and position <= {{ var('max_claim_depth') }} as is_claim
    from positions
    inner join {{ ref('int_scopes') }} using (scope_id)
    inner join {{ ref('int_evidence') }} using (set_id)
    left join {{ ref('int_rank_gaps') }} using (scope_id, position)
),

judged as (
    select
        scope_id, set_id, level, among, segment_id, position, feature_id, feature, carries_weight,
        n_features, is_claim, support, support_in_order, margin_to_noise, drift_window, drifted_pair,
        case
            when not is_claim then 'untested'
            else {{ objection(has_few_rows='n_windows_explained < n_windows or fewest_degrees < 1') }}
        end as objection
    from measured
)

select
    *,
    objection is null as holds,
    bool_and(objection is null) over so_far and support_in_order >= {{ var('min_support') }}
        as holds_in_order,
    case
        when is_claim then list(feature) over (
            partition by scope_id order by position rows {{ var('max_claim_depth') }} preceding
        )
    end as features,
    cast(count(*) filter (objection is null) over so_far + if(objection is null, 0, 1) as integer) as stretch,
    -- What follows the last cut that holds is only left over, and no claim covers it.
    case
        when bool_or(objection is null) over (partition by scope_id order by position desc) then stretch
    end as tier
from judged
window so_far as (partition by scope_id order by position)
