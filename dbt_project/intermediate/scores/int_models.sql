with validation as (
    select * from {{ ref('int_scores') }}
    where period = 'val'
),

losses as (
    select
        models.*,
        metric,
        if(is_gain, -score, score) as loss
    from {{ ref('stg_models') }} as models
    inner join {{ ref('stg_studies') }} using (study)
    inner join {{ ref('stg_metrics') }} using (metric)
    left join validation using (model_id, metric)
),

compared as (
    select
        *,
        min(loss) over fit as best_loss,
        -- Imported windows can have any numbers, such as years.
        dense_rank() over (partition by study order by window_id) as window_number,
        case
            when loss is not null then row_number() over (fit order by loss nulls last, model)
        end as score_rank
    from losses
    window fit as (partition by study, engine, seed, window_id)
),

entries as (
    select
        model_id,
        min(eps) as min_eps
    from compared
    inner join {{ ref('stg_tolerances') }} using (study)
    where {{ within_eps('loss', 'best_loss', 'eps') }}
    group by all
)

select
    compared.*,
    split_id,
    min_eps,
    case when loss = best_loss then 0 else (loss - best_loss) / nullif(abs(best_loss), 0) end as gap
from compared
left join {{ ref('int_splits') }} using (study, window_id)
left join entries using (model_id)
