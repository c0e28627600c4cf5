with timed as (
    select
        study,
        window_id,
        row_id,
        step,
        is_extra
    from {{ ref('stg_rows') }}
    where period = 'test'

    union all

    select distinct
        study,
        window_id,
        row_id,
        row_id as step,
        false as is_extra
    from {{ ref('int_imported_rows') }}
),

numbered as (
    select
        *,
        dense_rank() over (partition by study, window_id order by step) - 1 as step_number
    from timed
),

sized as (
    select
        numbered.*,
        max(step_number) over (partition by study, window_id) + 1 as n_steps,
        -- A row's error overlaps with those of label_span - 1 steps on either side.
        2 * greatest(coalesce(studies.label_span, 1), 1) - 1 as shortest_block,
        greatest(1, least({{ var('time_blocks') }}, n_steps // shortest_block)) as n_blocks
    from numbered
    inner join {{ ref('stg_studies') }} as studies using (study)
)

select
    study,
    window_id,
    row_id,
    cast(step_number * n_blocks // n_steps as integer) as block,
    cast(n_blocks as integer) as n_blocks,
    split_id,
    is_extra
from sized
inner join {{ ref('int_splits') }} using (study, window_id)
