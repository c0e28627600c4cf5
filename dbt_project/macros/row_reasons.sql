{#
The reasons of single rows, from their `votes`: a relation of study, set_id, window_id, row_id and what
row_votes gives. At each rank the claim is that the features down to there are the row's leading reasons, each
with its sign. It is judged like any claim, with the noise of the background rows in place of that of the
explained ones.
#}
{% macro row_reasons(votes) -%}
{% set row = 'study, set_id, window_id, row_id' %}
with gaps as (
    select
        *,
        -- The training rows leave a value as uncertain as a mean |SHAP|, and more so where it is larger.
        greatest(1, abs(middle) / nullif(usual_size, 0)) as leverage,
        abs(middle) - lead(abs(middle), 1, 0) over by_rank as margin,
        pow(leverage, 2) + pow(lead(leverage, 1, 0) over by_rank, 2) as joint_leverage,
        -- π / 2 turns the square of a mean absolute value into a variance.
        pi() / 2 * (pow(usual_size, 2) + pow(lead(usual_size, 1, 0) over by_rank, 2)) as joint_variance,
        lead(feature_id) over by_rank as next_id
    from {{ votes }}
    window by_rank as (partition by {{ row }} order by rank)
),

weighed as (
    select
        gaps.*,
        obstacle,
        n_agreeing / windows.n_members as support,
        pow(typical_error, 2) * joint_leverage
        / (n_independent * greatest(1 - coalesce(correlation, 0), 1e-12)) as training_variance,
        -- Every value is measured from the mean of one background sample, which all members share.
        joint_variance / coalesce(try_cast(settings ->> 'background' as double), 100) as background_variance,
        margin / greatest(
            {{ var('gap_errors') }} * sqrt(coalesce(training_variance, 0) + background_variance), 1e-9
        ) as margin_to_noise,
        false as has_drifted,
        false as is_timeless
    from gaps
    inner join {{ ref('int_set_windows') }} as windows using (set_id, window_id)
    inner join (select set_id, obstacle, settings from {{ ref('int_evidence') }}) using (set_id)
    left join (select * from {{ ref('int_training_sizes') }} where segment_id = 0) using (study, window_id)
    left join (select * from {{ ref('int_level_correlations') }} where level = 'feature') as close
        on gaps.study = close.study and feature_id = id_a and next_id = id_b
),

judged as (
    select *, {{ objection(is_unconfirmed='false') }} as objection
    from weighed
)

select
    *,
    min(rank) filter (objection is null and rank <= {{ var('reason_depth') }})
        over (partition by {{ row }} order by rank desc) as among_top
from judged
{%- endmacro %}
