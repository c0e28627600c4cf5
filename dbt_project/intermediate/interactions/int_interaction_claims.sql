{% set pair = 'segment_id, feature_id, other_feature_id' %}

with members as (
    select * from {{ ref('int_members') }}
    where is_distinct
),

-- A member that has no such pair adds nothing to the sums, and counts against the claim.
windows as (
    select
        set_id, window_id, {{ pair }}, typical_error,
        count_if(strength > least_strength) / n_members as support,
        fsum(strength) / n_members as strength,
        fsum(share) / n_members as share,
        fsum(strength - least_strength) / n_members as margin,
        min(rank) as min_rank,
        max(rank) as max_rank
    from members
    inner join {{ ref('int_member_interactions') }} using (explanation_id)
    inner join {{ ref('int_set_windows') }} using (set_id, window_id)
    group by set_id, window_id, {{ pair }}, typical_error, n_members
),

blocks as (
    select
        set_id, window_id, {{ pair }}, block,
        fsum(n_rows) as n_rows,
        fsum(absolute_sum) as absolute_sum,
        fsum(square_sum) as square_sum,
        fsum(error_sum) as error_sum
    from members
    inner join {{ ref('int_pair_blocks') }} using (explanation_id)
    group by all
),

-- Regressing the test errors on a pair's values shows by what part the models should have scaled them.
terms as (
    select
        *,
        sum(absolute_sum) over whole / sum(n_rows) over whole as mean,
        sum(error_sum) over whole / nullif(sum(square_sum) over whole, 0) as slope,
        (absolute_sum - mean * n_rows) / sum(n_rows) over whole as term,
        (error_sum - slope * square_sum) / nullif(sum(square_sum) over whole, 0) as slope_term
    from blocks
    window whole as (partition by set_id, window_id, {{ pair }})
),

scatter as (
    select
        set_id, window_id, {{ pair }},
        any_value(slope) as slope,
        count(*) - 1 as degrees,
        fsum(term * term) * count(*) / nullif(degrees, 0) as row_variance,
        fsum(slope_term * slope_term) * count(*) / nullif(degrees, 0) as slope_variance
    from terms
    group by set_id, window_id, {{ pair }}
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
    inner join scatter using (set_id, window_id, {{ pair }})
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
