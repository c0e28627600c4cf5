with models as (
    select model_id, split_id
    from {{ ref('stg_models') }}
    inner join {{ ref('int_splits') }} using (study, window_id)

    union all

    select model_id, split_id
    from {{ ref('stg_refits') }}
    inner join {{ ref('int_splits') }} using (study, window_id)
),

predictions as not materialized (
    select *
    from {{ ref('stg_predictions') }}
    inner join models using (model_id)
),

losses as (
    {{ block_losses(ref('int_scored_rows'), 'predictions', 'model_id') }}
)

select * replace ({{ significant('loss', 13) }} as loss) from losses
