-- Models trained on the past all go on crediting a driver that has since faded. Their test errors
-- give it away: errors fall as the SHAP values of an overrated feature rise. `shift` is the
-- importance that regressing the errors on a feature's SHAP values would add to it.
with blocks as (
    select * from {{ ref('int_residual_blocks') }}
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
