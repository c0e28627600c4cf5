with headlines as (
    select
        study,
        first(eps order by round(abs(eps - {{ var('headline_eps') }}), 12), eps) as headline_eps
    from {{ ref('stg_tolerances') }}
    group by all
)

select
    study,
    source,
    metric,
    eps,
    headline_eps,
    data_name,
    data_hash,
    target,
    units,
    label_span,
    settings,
    notes
from {{ ref('stg_studies') }}
left join headlines using (study)
