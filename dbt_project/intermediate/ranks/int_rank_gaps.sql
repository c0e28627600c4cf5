with features as (
    select *
    from {{ ref('int_rank_support') }}
    inner join {{ ref('int_scopes') }} using (scope_id)
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ ref('int_rank_noise') }} using (set_id, window_id, level, segment_id, feature_id)
    left join {{ ref('int_rank_drift') }}
        using (study, engine, method, window_id, level, segment_id, feature_id)
),

-- A leader must clear every feature behind the cut: a noisy one further down may be the real rival.
margins as (
    select
        a.scope_id,
        a.window_id,
        a.position as leader,
        b.position as follower,
        a.share - b.share as margin,
        len(a.terms) - 1 as degrees,
        {{ gap_variance('terms', 'len(a.terms)') }} as row_variance,
        -- The closer two features are to copies, the less the training rows can tell who earned the credit.
        a.training_error * sqrt(2 / greatest(1 - coalesce(correlation, 0), 1e-12)) as training_error,
        a.shift - b.shift as shift,
        {{ gap_variance('shift_terms', 'len(a.shift_terms)') }} as shift_variance,
        len(a.shift_terms) - 1 as shift_degrees,
        a.n_segments as n_tried
    from features as a
    inner join features as b using (scope_id, window_id)
    left join {{ ref('int_level_correlations') }} as close
        on a.study = close.study and a.level = close.level and a.feature_id = id_a and b.feature_id = id_b
    where a.position < b.position and a.position <= {{ var('max_claim_depth') }}
),

pairs as (
    {{ weigh_margins('margins', 'scope_id, leader, follower') }}
),

cuts as (
    select
        scope_id,
        follower - 1 as position,
        fewest_degrees,
        min(margin_to_noise) over behind_cut as margin_to_noise,
        bool_or(is_reversed) over behind_cut as is_reversed,
        bool_or(has_drifted) over behind_cut as has_drifted,
        min(drift_window) over behind_cut as drift_window,
        min([leader, follower]) filter (pairs.has_drifted) over behind_cut as drifted_pair
    from pairs
    window behind_cut as (partition by scope_id, leader order by follower desc)
)

select
    scope_id,
    position,
    min(fewest_degrees) as fewest_degrees,
    round(min(margin_to_noise), 6) as margin_to_noise,
    bool_or(is_reversed) as is_reversed,
    bool_or(has_drifted) as has_drifted,
    min(drift_window) as drift_window,
    min(drifted_pair) as drifted_pair
from cuts
group by all
