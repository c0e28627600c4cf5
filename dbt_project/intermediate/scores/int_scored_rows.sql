{{ config(materialized="ephemeral") }}

-- Only test rows are cut into blocks, since no noise is estimated from validation rows.
select
    splits.split_id,
    scored.period,
    scored.row_id,
    coalesce(blocks.block, 0) as block,
    scored.step,
    scored.actual,
    coalesce(studies.task = 'classification', false) as is_class
from {{ ref('stg_rows') }} as scored
inner join {{ ref('int_splits') }} as splits using (study, window_id)
inner join {{ ref('stg_studies') }} as studies using (study)
left join {{ ref('int_blocks') }} as blocks
    on splits.split_id = blocks.split_id and scored.row_id = blocks.row_id and scored.period = 'test'
