{{ config(materialized="ephemeral") }}

select study, first(eps order by round(abs(eps - {{ var('headline_eps') }}), 12), eps) as eps
from {{ ref('stg_tolerances') }}
group by all
