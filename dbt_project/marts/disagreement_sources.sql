with pairs as (
    select
        *,
        case
            when differs_in = 'model' and not same_family then 'family'
            when differs_in = 'window' and same_family then 'window'
            when differs_in in ('seed', 'method') and both_distinct then differs_in
        end as source
    from {{ ref('int_member_pairs') }}
    where level = 'feature'
),

-- A pair of methods counts for each of the two.
sided as (
    select * from pairs
    union all
    select * replace (method_b as method) from pairs
    where source = 'method'
),

agreement as (
    select
        study,
        engine,
        method,
        eps,
        source,
        {{ agreement_summary() }}
    from sided
    where source is not null
    group by all
)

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
    n_sound
from {{ ref('int_set_totals') }}
cross join (values ('seed'), ('family'), ('window'), ('method')) as sources (source)
left join agreement using (study, engine, method, eps, source)
