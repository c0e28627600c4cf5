with consensus as (
    select * from {{ ref('int_consensus') }}
),

fits as (
    select distinct consensus_id, set_id, seed, window_number, aggregation, scope
    from consensus
),

pairs as (
    select
        set_id,
        aggregation,
        scope,
        a.consensus_id as id_a,
        b.consensus_id as id_b
    from fits as a
    inner join fits as b using (set_id, seed, aggregation, scope)
    where a.window_number + 1 = b.window_number
),

rankings as (
    select consensus_id as id, level, feature_id, rank from consensus
),

agreement as (
    {{ rank_agreement('rankings', 'pairs') }}
)

select
    set_id,
    aggregation,
    scope,
    level,
    {{ agreement_summary() }}
from pairs
inner join agreement using (id_a, id_b)
group by all
