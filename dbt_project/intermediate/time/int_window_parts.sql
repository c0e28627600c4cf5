{{ config(materialized="ephemeral") }}

-- How much importance changes hands with the rows alone, and between any two successive members on the same
-- rows. Shares tell this better than ranks, which idle features shuffle at random.
with shares as (
    select set_id, window_id, explanation_id, side, feature_id, share
    from {{ ref('int_sound_members') }}
    inner join {{ ref('int_same_row_shares') }} using (explanation_id)
),

periods as (
    select set_id, favg(abs(shares.share - own.share)) as period_change
    from shares
    inner join {{ ref('int_importances') }} as own using (explanation_id, feature_id)
    where side = 'later' and level = 'feature'
    group by all
),

refits as (
    select a.set_id, favg(abs(a.share - b.share)) as refit_change
    from shares as a
    inner join shares as b
        on a.set_id = b.set_id and a.window_id + 1 = b.window_id and a.feature_id = b.feature_id
    where a.side = 'earlier' and b.side = 'later'
    group by all
)

select set_id, round(period_change - refit_change, 9) > 0 as is_period_larger
from periods
inner join refits using (set_id)
