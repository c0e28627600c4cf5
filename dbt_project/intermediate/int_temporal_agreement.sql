with consensus as (
    select * from {{ ref('int_consensus') }}
),

sets as (
    select distinct consensus_id, study, engine, seed, window_number, method, eps, aggregation, scope
    from consensus
),

pairs as (
    select
        study,
        engine,
        method,
        eps,
        aggregation,
        scope,
        a.consensus_id as id_a,
        b.consensus_id as id_b
    from sets as a
    inner join sets as b using (study, engine, seed, method, eps, aggregation, scope)
    where a.window_number + 1 = b.window_number
),

rankings as (
    select consensus_id as id, level, feature_id, rank from consensus
),

agreement as (
    {{ rank_agreement('rankings', 'pairs') }}
)

select
    study,
    engine,
    method,
    eps,
    aggregation,
    scope,
    level,
    {{ agreement_summary() }}
from pairs
inner join agreement using (id_a, id_b)
group by all
