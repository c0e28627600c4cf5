-- An import has no predictions to score, so it reports its scores.
with derived as (
    select model_id, period, metric, {{ score_of_blocks() }} as score
    from {{ ref('int_model_losses') }}
    inner join {{ ref('stg_metrics') }} using (metric)
    anti join {{ ref('stg_reported_scores') }} using (model_id, period, metric)
    group by model_id, period, metric
)

select * from derived
where score is not null

union all by name

select * from {{ ref('stg_reported_scores') }}
