{{ config(materialized="ephemeral") }}

select *
from {{ ref('int_members') }}
semi join {{ ref('int_headlines') }} using (study, eps)
where is_sound and is_distinct
