{{ config(materialized="ephemeral") }}

select * from {{ ref('int_rank_claims') }}
where among = 'all' and segment_id = 0
