with features as (
    select *
    from {{ ref('int_claim_support') }}
    inner join {{ ref('int_sets') }} using (set_id)
    inner join {{ ref('int_claim_noise') }} using (set_id, window_id, level, feature_id)
    left join {{ ref('int_claim_drift') }} using (study, engine, method, window_id, level, feature_id)
),

ids as (
    select study, feature_id, 'feature' as level, feature_id as id from {{ ref('stg_features') }}
    union all
    select study, feature_id, 'group' as level, group_id as id from {{ ref('stg_features') }}
),

-- Two groups are as close as their closest features.
correlated as (
    select
        found.study,
        a.level,
        least(a.id, b.id) as low_id,
        greatest(a.id, b.id) as high_id,
        max(abs(correlation)) as correlation
    from {{ ref('int_feature_correlations') }} as found
    inner join ids as a on found.study = a.study and id_a = a.feature_id
    inner join ids as b on found.study = b.study and id_b = b.feature_id and a.level = b.level
    group by all
),

-- A leader must clear every feature behind the cut: a noisy one further down may be the real rival.
windows as (
    select
        set_id,
        level,
        a.position as leader,
        b.position as follower,
        least(a.feature_id, b.feature_id) as low_id,
        greatest(a.feature_id, b.feature_id) as high_id,
        a.share - b.share as gap,
        len(a.terms) - 1 as degrees,
        {{ gap_variance('terms') }} as row_variance,
        a.training_error,
        b.shift - a.shift > greatest(
            gap,
            {{ standard_errors('drift_errors', 'len(a.shift_terms) - 1') }}
            * sqrt({{ gap_variance('shift_terms') }})
        ) and len(a.shift_terms) > 1 as is_reversed
    from features as a
    inner join features as b using (set_id, level, window_id)
    where a.position < b.position and a.position <= {{ var('max_claim_depth') }}
),

pairs as (
    select
        * exclude (gap, degrees, row_variance, training_error, is_reversed),
        coalesce(bool_or(is_reversed), false) as has_drifted,
        min(gap / greatest({{ var('window_gap_errors') }} * sqrt(row_variance), 1e-9)) as in_each_window,
        favg(gap) as mean_gap,
        cast(sum(degrees) as bigint) as all_degrees,
        -- Test rows are new in each window, so their noise averages out. Training rows are not.
        favg(row_variance) / count(*) as mean_row_variance,
        coalesce(favg(training_error), 0) as mean_training_error
    from windows
    group by all
),

-- The closer two features are to copies, the less the training rows can tell who earned the credit.
cleared as (
    select
        set_id,
        level,
        leader,
        follower,
        has_drifted,
        2 * pow(mean_training_error, 2) / greatest(1 - coalesce(correlation, 0), 1e-12) as training_variance,
        {{ standard_errors('gap_errors', 'all_degrees') }} * sqrt(mean_row_variance + training_variance)
            as noise,
        least(in_each_window, mean_gap / greatest(noise, 1e-9)) as gap_to_noise
    from pairs
    inner join {{ ref('int_sets') }} using (set_id)
    left join correlated using (study, level, low_id, high_id)
    where all_degrees > 0
),

cuts as (
    select
        set_id,
        level,
        follower - 1 as position,
        min(gap_to_noise) over behind_cut as gap_to_noise,
        bool_or(has_drifted) over behind_cut as has_drifted
    from cleared
    window behind_cut as (partition by set_id, level, leader order by follower desc)
)

select
    set_id, level, position,
    round(min(gap_to_noise), 6) as gap_to_noise,
    bool_or(has_drifted) as has_drifted
from cuts
group by all
