with grouped as (
    select * from {{ ref('int_temporal_agreement') }}
    where level = 'group'
)

select
    study,
    engine,
    method,
    eps,
    single.mean_spearman,
    single.std_spearman,
    single.min_spearman,
    single.mean_kendall,
    single.mean_jaccard,
    single.n_pairs,
    grouped.mean_spearman as group_spearman,
    grouped.mean_kendall as group_kendall,
    grouped.mean_jaccard as group_jaccard,
    n_members,
    n_sound,
    mean_set_size,
    set_id
from {{ ref('stability_sensitivity') }} as single
left join grouped using (set_id, aggregation, scope)
where aggregation = 'rank' and scope = 'sound'
