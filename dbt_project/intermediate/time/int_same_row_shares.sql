-- A refit is compared with the models before it on the same rows: some that those explained. Each
-- explanation is the later side of one such comparison, and the earlier side of the next.
with later as (
    select explanation_id, row_id, feature_id, value
    from {{ ref('stg_previous_shap_values') }}
),

same_rows as (
    select distinct study, window_id - 1 as window_id, row_id
    from later
    inner join {{ ref('int_explanations') }} using (explanation_id)
),

earlier_rows as (
    select explanation_id, row_id
    from {{ ref('int_explanations') }}
    inner join same_rows using (study, window_id)
    where is_sound and min_eps is not null and (is_exact or is_best)
),

importances as (
    select explanation_id, 'later' as side, feature_id, {{ significant('favg(abs(value))', 12) }} as value
    from later
    group by all

    union all

    select explanation_id, 'earlier' as side, feature_id, {{ significant('favg(abs(value))', 12) }} as value
    from {{ ref('stg_shap_values') }}
    semi join earlier_rows using (explanation_id, row_id)
    group by all
)

select
    explanation_id,
    side,
    feature_id,
    round(value / nullif(sum(value) over (partition by explanation_id, side), 0), 12) as share,
    {{ average_rank('value', 'explanation_id, side') }} as rank
from importances
