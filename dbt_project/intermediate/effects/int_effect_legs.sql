-- The noise of a change between two zones, and what the test errors say of it, from each fit's best model.
-- A curve has three legs: from end to end, its largest rise and its largest fall.
with best as (
    select explanation_id, split_id, dense_rank() over (order by engine, method) as search_id, engine, method
    from {{ ref('int_explanations') }}
    inner join {{ ref('int_splits') }} using (study, window_id)
    where is_best and is_sound and not is_copy
),

cells as (
    {{ effect_cells('best') }}
),

errors as materialized (
    select explanation_id, row_id, error from {{ ref('int_test_errors') }}
),

blocks as (
    select
        search_id, subject_id, split_id, segment_id, zone, block,
        fsum(weight) as weight_sum,
        fsum(weight * value) as value_sum,
        fsum(weight * error) as error_sum
    from cells
    left join best using (explanation_id, split_id)
    left join errors using (explanation_id, row_id)
    group by all
),

means as (
    select
        *,
        sum(weight_sum) over same_zone as total,
        sum(value_sum) over same_zone / total as point,
        sum(error_sum) over same_zone / total as mean_error
    from blocks
    window same_zone as (partition by search_id, subject_id, split_id, segment_id, zone)
),

zones as (
    select
        search_id, subject_id, split_id, segment_id, zone,
        any_value(point) as point,
        any_value(mean_error) as mean_error,
        count(*) as n_blocks,
        {{ by_block('(value_sum - means.point * weight_sum) / total') }} as terms,
        {{ by_block('(error_sum - means.mean_error * weight_sum) / total') }} as shift_terms
    from means
    group by all
),

legs as (
    select
        search_id, subject_id, split_id, segment_id,
        b.point - a.point as change,
        b.mean_error - a.mean_error as shift,
        least(a.n_blocks, b.n_blocks) - 1 as degrees,
        {{ gap_variance('terms', '(degrees + 1)') }} as row_variance,
        {{ gap_variance('shift_terms', '(degrees + 1)') }} as shift_variance,
        unnest([
            case when a.zone = 1 and b.zone = max(b.zone) over curve then 'whole' end,
            case when row_number() over (curve order by change desc, a.zone, b.zone) = 1 then 'rise' end,
            case when row_number() over (curve order by change, a.zone, b.zone) = 1 then 'fall' end
        ]) as leg
    from zones as a
    inner join zones as b using (search_id, subject_id, split_id, segment_id)
    where a.zone < b.zone
    window curve as (partition by search_id, subject_id, split_id, segment_id)
),

searches as (
    select distinct search_id, engine, method from best
)

select * exclude (search_id)
from legs
inner join searches using (search_id)
where leg is not null
