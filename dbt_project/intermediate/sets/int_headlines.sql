{{ config(materialized="ephemeral") }}

with studies as (
    select
        study,
        if(task = 'classification', {{ var('headline_eps_of_classes') }}, {{ var('headline_eps') }}) as wanted
    from {{ ref('stg_studies') }}
)

select study, first(eps order by round(abs(eps - wanted), 12), eps) as eps
from {{ ref('stg_tolerances') }}
inner join studies using (study)
group by all
