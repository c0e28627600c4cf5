-- The one definition of "the same model": models of a window with one fingerprint are copies. An import
-- has no predictions, so there a copy has the same score and the same importances.
with charts as (
    select
        model_id,
        md5(string_agg(value, ' ' order by method, feature_id)) as chart
    from {{ ref('int_importances') }}
    inner join {{ ref('stg_explanations') }} using (explanation_id)
    where level = 'feature'
    group by all
),

fingerprints as (
    select
        *,
        coalesce(prediction_hash, loss || ' ' || chart, 'model ' || model_id) as fingerprint
    from {{ ref('int_models') }}
    left join charts using (model_id)
)

select
    model_id,
    fingerprint,
    nullif(
        first(model) over (
            partition by study, engine, seed, window_id, fingerprint order by score_rank, model
        ),
        model
    ) as copy_of
from fingerprints
