with pairings (pairing) as (
    values ('best'), ('any')
),

agreement as (
    select
        set_id,
        pairing,
        {{ agreement_summary() }}
    from {{ ref('int_member_pairs') }}
    cross join pairings
    where differs_in = 'window' and level = 'feature' and (pairing = 'any' or both_best)
    group by all
)

select
    study,
    engine,
    method,
    eps,
    pairing,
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
cross join pairings
left join agreement using (set_id, pairing)
