{{ config(tags='guard') }}

select distinct explanation_id
from {{ ref('int_block_importances') }}
where block is null
