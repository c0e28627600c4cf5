{{ config(materialized="ephemeral") }}

select * from {{ ref('int_members') }}
where is_sound and not is_copy
