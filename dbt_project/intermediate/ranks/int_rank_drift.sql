-- Models trained on the past all go on crediting a driver that has since faded. Their test errors
-- give it away: errors fall as the SHAP values of an overrated feature rise. `shift` is the
-- importance that regressing the errors on a feature's SHAP values would add to it.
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
),

-- A group of one feature has that feature's sums.
blocks as (
    select * from own_blocks

    union all

    select own_blocks.* replace ('group' as level)
    from own_blocks
    inner join features using (explanation_id, feature_id)
    where level = 'feature' and group_size = 1
),

moments as (
    select
        *,
        sum(n_rows) over whole as all_rows,
        sum(value_sum) over whole / all_rows as mean_value,
        sum(square_sum) over whole / all_rows as mean_square,
        mean_square - mean_value * mean_value as variance,
        -- √(2 / π) turns a standard deviation into a mean absolute value.
        if(
            variance > 1e-9 * mean_square,
            sqrt(2 / pi() / abs(variance)) * (product_sum - mean_value * residual_sum) / all_rows,
            0
        ) as part
    from blocks
    window whole as (partition by explanation_id, level, feature_id, segment_id)
),

shares as (
    select
        explanation_id,
        level,
        feature_id,
        segment_id,
        block,
        part / nullif(total_importance, 0) as part_of_shift,
        part_of_shift - moments.n_rows / all_rows * sum(part_of_shift) over whole as term
    from moments
    inner join {{ ref('int_segment_importances') }} using (explanation_id, level, feature_id, segment_id)
    window whole as (partition by explanation_id, level, feature_id, segment_id)
),

best as (
    select
        explanation_id,
        study,
        engine,
        method,
        window_id,
        count(*) over (partition by study, engine, method, window_id) as n_seeds
    from {{ ref('int_explanations') }}
    where is_best
),

pooled as (
    select
        best.* exclude (explanation_id, n_seeds),
        level,
        feature_id,
        segment_id,
        block,
        round(coalesce(fsum(part_of_shift / n_seeds), 0), 10) as part_of_shift,
        round(coalesce(fsum(term / n_seeds), 0), 10) as term
    from shares
    inner join best using (explanation_id)
    group by all
)

select
    * exclude (block, part_of_shift, term),
    {{ ordered('sum', 'part_of_shift') }} as shift,
    list(term order by block) as shift_terms
from pooled
group by all
