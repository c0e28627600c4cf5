{{ config(materialized="ephemeral") }}

-- How far each feature's share moved from one window's members to the next, and their scatter.
with members as (
    select set_id, window_id, explanation_id, family from {{ ref('int_headline_members') }}
),

candidates as (
    select
        set_id, family, side, feature_id, share, true as is_same_rows,
        window_id + if(side = 'earlier', 1, 0) as window_id
    from members
    inner join {{ ref('int_same_row_shares') }} using (explanation_id)

    union all by name

    select
        set_id, family, side, feature_id, share, false as is_same_rows,
        window_id + if(side = 'earlier', 1, 0) as window_id
    from members
    inner join {{ ref('int_importances') }} using (explanation_id)
    cross join (values ('earlier'), ('later')) as sides (side)
    where level = 'feature'
),

-- Members of one family err alike.
sides as (
    select
        set_id, window_id, feature_id, is_same_rows, side,
        {{ ordered('avg', 'coalesce(share, 0)') }} as share,
        coalesce({{ ordered('var_samp', 'share') }}, 0) / count(distinct family) as variance
    from candidates
    group by all
)

select
    set_id, window_id, feature_id, is_same_rows,
    earlier.share as share_before,
    later.share,
    later.share - earlier.share as shift,
    -- A change that only some members have learnt scatters them, and must not hide behind that.
    earlier.variance + least(later.variance, 4 * nullif(earlier.variance, 0)) as member_variance
from sides as earlier
inner join sides as later using (set_id, window_id, feature_id, is_same_rows)
where earlier.side = 'earlier' and later.side = 'later'
qualify is_same_rows = bool_or(is_same_rows) over (partition by set_id, window_id)
