{% set pair = 'segment_id, feature_id, other_feature_id' %}

-- A member that has no such pair adds nothing to the sums, and counts against the claim.
with windows as (
    select
        set_id, window_id, {{ pair }}, typical_error,
        count_if(strength > least_strength) / n_members as support,
        fsum(strength) / n_members as strength,
        fsum(share) / n_members as share,
        fsum(strength - least_strength) / n_members as margin,
        min(rank) as min_rank,
        max(rank) as max_rank
    from {{ ref('int_members') }}
    inner join {{ ref('int_member_interactions') }} using (explanation_id)
    inner join {{ ref('int_set_windows') }} using (set_id, window_id)
    where is_distinct
    group by set_id, window_id, {{ pair }}, typical_error, n_members
),

widths as (
    select study, count(*) * (count(*) - 1) / 2 as n_pairs from {{ ref('stg_features') }}
    group by all
),

margins as (
    select
        set_id, window_id, {{ pair }}, margin, row_variance, degrees,
        typical_error / sqrt(n_independent) as training_error,
        strength * slope as shift,
        strength * strength * slope_variance as shift_variance,
        degrees as shift_degrees,
        n_pairs * n_segments as n_tried
    from windows
    inner join {{ ref('int_pair_scatter') }} using (set_id, window_id, {{ pair }})
    inner join {{ ref('int_sets') }} using (set_id)
    inner join widths using (study)
    inner join {{ ref('int_segments') }} using (study, segment_id)
    inner join {{ ref('int_training_sizes') }} using (study, window_id, segment_id)
),

weighed as (
    {{ weigh_margins('margins', 'set_id, ' ~ pair) }}
),

pooled as (
    select
        set_id, study, {{ pair }}, obstacle, is_timeless,
        if(count(*) = n_windows, min(support), 0) as support,
        {{ significant('fsum(strength) / n_windows', 10) }} as strength,
        {{ significant('fsum(share) / n_windows', 10) }} as share,
        min(min_rank) as min_rank,
        max(max_rank) as max_rank
    from windows
    inner join {{ ref('int_evidence') }} using (set_id)
    group by set_id, study, {{ pair }}, obstacle, is_timeless, n_windows
)

select
    pooled.* exclude (study, obstacle, is_timeless),
    a.feature as feature_a,
    b.feature as feature_b,
    round(margin_to_noise, 6) as margin_to_noise,
    {{
        objection(
            has_few_rows='coalesce(fewest_degrees, 0) < 1',
            is_correlated='close.correlation is not null',
            is_unconfirmed='is_reversed or is_confirmed is not true'
        )
    }} as objection
from pooled
left join weighed using (set_id, {{ pair }})
inner join {{ ref('stg_features') }} as a on pooled.study = a.study and pooled.feature_id = a.feature_id
inner join {{ ref('stg_features') }} as b on pooled.study = b.study and pooled.other_feature_id = b.feature_id
left join {{ ref('int_feature_correlations') }} as close
    on pooled.study = close.study and pooled.feature_id = id_a and pooled.other_feature_id = id_b
