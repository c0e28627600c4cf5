with agreement as (
    select * from {{ ref('int_temporal_agreement') }}
    where level = 'feature'
)

select
    study,
    engine,
    method,
    eps,
    aggregation,
    scope,
    mean_spearman,
    std_spearman,
    min_spearman,
    mean_kendall,
    mean_jaccard,
    coalesce(n_pairs, 0) as n_pairs,
    n_members,
    n_sound,
    mean_set_size,
    set_id
from {{ ref('int_set_totals') }}
cross join (values ('rank'), ('share'), ('magnitude')) as aggregations (aggregation)
cross join (values ('sound'), ('all')) as scopes (scope)
left join agreement using (set_id, aggregation, scope)
