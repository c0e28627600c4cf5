with headlines as (
    select study, eps as headline_eps from {{ ref('int_headlines') }}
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
    coalesce(task, 'regression') as task,
    positive_class,
    splitting,
    units,
    label_span,
    settings,
    notes
from {{ ref('stg_studies') }}
left join headlines using (study)
