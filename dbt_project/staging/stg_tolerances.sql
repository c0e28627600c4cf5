{{ config(materialized="replaced_view") }}

select distinct
    study,
    unnest(eps) as eps
from {{ source('raw', 'studies') }}
