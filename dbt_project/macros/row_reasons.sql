{#
The reasons of single rows. At each rank the claim is that the features down to there are the row's leading
reasons, each with its sign. It is judged like any claim, with the noise of the background rows in place of
that of the explained ones. `sample` may name a relation of the (set_id, window_id, row_id) to judge,
of which only the reasons that can hold are then given.

Every step is partitioned by the row and reads the one before just once, so a query for one row or one
study reads only that. No aggregate keeps its values, as a median would, since those cannot spill to disk.
#}
{% macro row_reasons(sample=none) -%}
{% set row = 'study, set_id, window_id, row_id' %}
with members as {{ 'materialized' if sample }} (
    select set_id, study, window_id, explanation_id{{ ', row_id' if sample }}
    from {{ ref('int_members') }}
    {% if sample %}inner join {{ sample }} using (set_id, window_id){% endif %}
    where is_distinct and is_sound and has_rows
),

own_ranks as (
    select
        {{ row }}, explanation_id, feature_id, value,
        row_number() over (partition by {{ row }}, explanation_id order by abs(value) desc, feature_id)
            as own_rank,
        median(value) over (partition by {{ row }}, feature_id) as middle
    from {{ ref('stg_shap_values') }}
    inner join members using (explanation_id{{ ', row_id' if sample }})
),

joint_ranks as (
    select *, dense_rank() over (partition by {{ row }} order by abs(middle) desc, feature_id) as rank
    from own_ranks
    {% if sample %}qualify rank <= {{ var('reason_depth') }} + 1{% endif %}
),

votes as (
    select
        *,
        max(own_rank) over leaders = rank and count(*) over leaders = rank
        and bool_and(value * middle > 0) over leaders as agrees
    from joint_ranks
    window leaders as (partition by {{ row }}, explanation_id order by rank)
),

features as (
    select
        {{ row }}, feature_id, rank, middle,
        min(value) as least_value,
        max(value) as most_value,
        min(own_rank) as min_rank,
        max(own_rank) as max_rank,
        count(*) filter (agrees) as n_agreeing,
        favg(importance) as usual_size,
        -- The training rows leave a value as uncertain as a mean |SHAP|, and more so where it is larger.
        greatest(1, abs(middle) / nullif(usual_size, 0)) as leverage
    from votes
    left join (
        select explanation_id, feature_id, value as importance
        from {{ ref('int_importances') }}
        where level = 'feature'
    ) using (explanation_id, feature_id)
    group by {{ row }}, feature_id, rank, middle
),

gaps as (
    select
        *,
        abs(middle) - lead(abs(middle), 1, 0) over by_rank as margin,
        pow(leverage, 2) + pow(lead(leverage, 1, 0) over by_rank, 2) as joint_leverage,
        -- π / 2 turns the square of a mean absolute value into a variance.
        pi() / 2 * (pow(usual_size, 2) + pow(lead(usual_size, 1, 0) over by_rank, 2)) as joint_variance,
        lead(feature_id) over by_rank as next_id
    from features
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
