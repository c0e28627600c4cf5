-- About how many independent training rows speak for a segment, judging by its part of the test rows.
with parts as (
    select
        study,
        window_id,
        segment_id,
        greatest(count(*) filter (not is_extra), 1)
        / sum(count(*) filter (not is_extra)) over (partition by study, window_id, segment_column) as part
    from {{ ref('stg_segments') }}
    inner join {{ ref('int_segments') }} using (study, segment_column, segment_value)
    inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
    group by study, window_id, segment_column, segment_id

    union all

    select study, window_id, 0 as segment_id, 1 as part
    from {{ ref('stg_windows') }}
)

-- Models that came fitted are taken to have learnt from as many rows as they were scored on.
select
    study, window_id, segment_id,
    -- With no time, a step is a cluster or a row with its copies.
    part * if(splitting = 'random', train_steps, coalesce(n_train, n_val + n_test)) / coalesce(label_span, 1)
        as n_independent
from parts
inner join {{ ref('stg_windows') }} using (study, window_id)
inner join {{ ref('stg_studies') }} using (study)
