-- A pool is the members of every seed and window of one study, engine, method and ε.
with tried as (
    select distinct study, engine, method from {{ ref('int_explanations') }}
),

methods as (
    select distinct study, engine, coalesce(method, 'interventional') as method
    -- A search that finished no model gets a verdict too.
    from {{ source('raw', 'fits') }}
    left join tried using (study, engine)
),

pools as (
    select
        *,
        row_number() over (order by study, engine, method, eps) as pool_id
    from methods
    inner join {{ ref('stg_tolerances') }} using (study)
),

periods as (
    select study, window_id from {{ source('raw', 'windows') }}
    union
    select study, window_id from {{ ref('int_models') }}
),

charts as (
    select
        explanation_id,
        hash(list(value order by feature_id)) as chart,
        bool_and(n_rows is not null) as has_rows
    from {{ ref('int_importances') }}
    where level = 'feature'
    group by all
),

members as (
    select
        pools.pool_id,
        models.window_id,
        models.seed,
        models.model_id,
        models.family,
        models.val_mae,
        sound.explanation_id,
        charts.has_rows,
        -- An import has no predictions. There, a copy is a model with the same score and chart.
        coalesce(models.prediction_hash, models.loss || ' ' || charts.chart, models.fingerprint)
            as identity
    from pools
    inner join {{ ref('int_models') }} as models using (study, engine)
    left join {{ ref('int_explanations') }} as sound
        on models.model_id = sound.model_id and pools.method = sound.method and sound.is_sound
    left join charts using (explanation_id)
    where models.min_eps <= pools.eps
),

distinct_members as (
    select
        * exclude (seed, model_id, identity),
        count(distinct identity) filter (explanation_id is not null)
            over (partition by pool_id, window_id, seed) as n_sound_in_fit
    from members
    qualify row_number() over (
        partition by pool_id, window_id, identity order by explanation_id is null, seed, model_id
    ) = 1
)

-- A window without a member keeps one row, so that it counts against the evidence.
select
    *,
    family is not null as is_member
from pools
inner join periods using (study)
left join distinct_members using (pool_id, window_id)
