{{ config(materialized="ephemeral") }}

with ties as (
    select study, level, id_a, id_b, correlation
    from {{ ref('int_level_correlations') }}

    union all

    select study, 'feature' as level, a.feature_id as id_a, b.feature_id as id_b, 0 as correlation
    from {{ ref('stg_features') }} as a
    inner join {{ ref('stg_features') }} as b using (study, variable)
    where a.kind != 'calendar' and a.feature_id != b.feature_id
)

-- However many rows they have, models pass some of a strong feature's credit to any near copy of it,
-- and to the other features that are made from the same column.
select
    own.set_id,
    own.level,
    own.feature_id,
    max(correlation) as correlation,
    arg_max(other.feature, other.share) filter (own.share < {{ var('borrowed_share') }} * other.share)
        as lender,
    arg_max(other.feature, other.share) filter (correlation > 0 and other.share > own.share / 10)
        as sharer
from {{ ref('int_feature_stability') }} as own
inner join {{ ref('int_sets') }} using (set_id)
inner join ties using (study, level)
inner join {{ ref('int_feature_stability') }} as other
    on own.set_id = other.set_id and own.level = other.level and id_b = other.feature_id
where own.feature_id = id_a
group by all
