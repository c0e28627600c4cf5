{{ config(materialized="ephemeral") }}

-- Sums of the best models' SHAP values and test errors, in each block of time.
with residuals as (
    select
        explanation_id,
        row_id,
        segment_id,
        block,
        error - avg(error) over (partition by explanation_id, segment_id) as residual
    from {{ ref('int_test_errors') }}
    inner join {{ ref('int_segment_rows') }} using (split_id, row_id)
),

features as (
    select explanation_id, feature_id, group_id, group_size
    from {{ ref('int_explanations') }}
    inner join {{ ref('stg_features') }} using (study)
    where is_best
),

feature_rows as not materialized (
    select explanation_id, row_id, feature_id, group_id, group_size, value
    from {{ ref('stg_shap_values') }}
    inner join features using (explanation_id, feature_id)
),

both_levels as (
    select explanation_id, row_id, 'feature' as level, feature_id, value
    from feature_rows

    union all

    select explanation_id, row_id, 'group' as level, group_id as feature_id, sum(value) as value
    from feature_rows
    where group_size > 1
    group by all
),

own_blocks as (
    select
        explanation_id,
        level,
        feature_id,
        segment_id,
        block,
        count(*) as n_rows,
        fsum(value) as value_sum,
        fsum(value * value) as square_sum,
        fsum(residual) as residual_sum,
        fsum(value * residual) as product_sum
    from both_levels
    inner join residuals using (explanation_id, row_id)
    group by all
)

-- A group of one feature has that feature's sums.
select * from own_blocks

union all

select own_blocks.* replace ('group' as level)
from own_blocks
inner join features using (explanation_id, feature_id)
where level = 'feature' and group_size = 1
