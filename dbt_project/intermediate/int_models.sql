with losses as (
    select
        models.*,
        studies.metric,
        case studies.metric
            when 'mae' then models.val_mae
            when 'rmse' then models.val_rmse
            when 'ic' then -models.val_ic
        end as loss
    from {{ source('raw', 'models') }} as models
    inner join {{ source('raw', 'studies') }} as studies using (study)
),

compared as (
    select
        *,
        min(loss) over fit as best_loss,
        -- Imported windows can have any numbers, such as years.
        dense_rank() over (partition by study order by window_id) as window_number,
        -- One integer for a study's window, on which long tables can be joined.
        cast(dense_rank() over (order by study, window_id) as integer) as period_id,
        -- A model with no hash is like no other.
        coalesce(prediction_hash, 'model ' || model_id) as fingerprint,
        case
            when loss is not null then row_number() over (fit order by loss nulls last, model)
        end as score_rank
    from losses
    window fit as (partition by study, engine, seed, window_id)
),

entries as (
    select
        compared.model_id,
        min(tolerances.eps) as min_eps
    from compared
    inner join {{ ref('stg_tolerances') }} as tolerances using (study)
    -- The slack keeps a model that lies exactly on the boundary.
    where compared.loss <= compared.best_loss + abs(compared.best_loss) * (tolerances.eps + 1e-12)
    group by all
)

select
    compared.*,
    entries.min_eps,
    nullif(
        first(model) over (
            partition by study, engine, seed, window_id, fingerprint order by score_rank, model
        ),
        model
    ) as copy_of
from compared
left join entries using (model_id)
