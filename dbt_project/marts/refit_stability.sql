with pairings (pairing) as (
    values ('best'), ('any')
),

agreement as (
    select
        study,
        engine,
        method,
        eps,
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
    n_sound
from {{ ref('int_set_totals') }}
cross join pairings
left join agreement using (study, engine, method, eps, pairing)
