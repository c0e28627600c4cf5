{{ config(materialized="ephemeral") }}

-- Errors that persist make neighbouring training rows tell the same thing. `rows_as_one` is how many rows
-- then count as one, beyond those whose labels overlap: (1 + ρ) / (1 - ρ), as for an AR(1) series.
with errors as (
    select
        study,
        engine,
        model_id,
        actual - if(task = 'classification', {{ probability('prediction') }}, prediction) as error,
        lag(error, coalesce(label_span, 1)) over (partition by model_id, series order by step, row_id)
            as earlier_error
    from {{ ref('int_models') }}
    inner join {{ ref('stg_studies') }} using (study)
    inner join {{ ref('stg_predictions') }} using (model_id)
    inner join {{ ref('stg_rows') }} using (study, window_id, period, row_id)
    where score_rank = 1 and period = 'val' and splitting = 'rolling_origin'
),

fits as (
    select study, engine, round(corr(error, earlier_error), 6) as memory
    from errors
    group by study, engine, model_id
    having isfinite(memory)
)

select
    study,
    engine,
    -- Nearer to 1 the formula outgrows the rows that there are.
    least(greatest(round(favg(memory), 6), 0), 0.9) as error_memory,
    (1 + error_memory) / (1 - error_memory) as rows_as_one
from fits
group by study, engine
