with ids as (
    select study, feature_id, 'feature' as level, feature_id as id from {{ ref('stg_features') }}
    union all
    select study, feature_id, 'group' as level, group_id as id from {{ ref('stg_features') }}
),

pairs as (
    select found.study, a.level, a.id as id_a, b.id as id_b, abs(correlation) as correlation
    from {{ ref('int_feature_correlations') }} as found
    inner join ids as a on found.study = a.study and found.id_a = a.feature_id
    inner join ids as b on found.study = b.study and found.id_b = b.feature_id and a.level = b.level
    where a.id != b.id
),

both_ways as (
    select * from pairs
    union all
    select * replace (id_b as id_a, id_a as id_b) from pairs
)

-- Two groups are as close as their closest features.
select study, level, id_a, id_b, max(correlation) as correlation
from both_ways
group by all
