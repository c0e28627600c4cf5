select
    study,
    engine,
    method,
    eps,
    source,
    mean_spearman,
    std_spearman,
    min_spearman,
    mean_kendall,
    mean_jaccard,
    coalesce(n_pairs, 0) as n_pairs,
    n_members,
    n_sound,
    set_id
from {{ ref('int_set_totals') }}
cross join (values ('seed'), ('family'), ('window'), ('refit'), ('period'), ('method'))
    as sources (source)
left join {{ ref('int_disagreement_sources') }} using (set_id, source)
where source not in ('refit', 'period') or n_pairs is not null
