with timed as (
    select
        study,
        window_id,
        row_id,
        step
    from {{ source('raw', 'test_rows') }}

    union all

    select distinct
        study,
        window_id,
        row_id,
        row_id as step
    from {{ ref('int_imported_rows') }}
),

periods as (
    select distinct study, window_id, period_id from {{ ref('int_models') }}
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
    inner join {{ source('raw', 'studies') }} as studies using (study)
)

select
    study,
    window_id,
    row_id,
    cast(step_number * n_blocks // n_steps as integer) as block,
    cast(n_blocks as integer) as n_blocks,
    period_id
from sized
inner join periods using (study, window_id)
