with voters as (
    select
        explanation_id,
        study,
        engine,
        seed,
        window_id,
        window_number,
        method,
        eps,
        scope,
        dense_rank() over (order by study, engine, seed, window_id, method, eps, scope) as set_id
    from {{ ref('int_explanations') }}
    inner join {{ ref('stg_tolerances') }} using (study)
    cross join (values ('sound'), ('all')) as scopes (scope)
    where
        min_eps <= eps and not is_copy and total_importance is not null
        and (is_sound or scope = 'all')
),

sets as (
    select distinct * exclude (explanation_id) from voters
),

means as (
    select
        set_id,
        level,
        feature_id,
        feature,
        count(*) as n_models,
        avg(rank) as mean_rank,
        favg(coalesce(share, 0)) as mean_share,
        favg(value) as mean_value
    from voters
    inner join {{ ref('int_importances') }} using (explanation_id)
    where level = 'feature' or scope = 'sound'
    group by all
),

scored as (
    select
        means.* exclude (mean_share, mean_value),
        aggregation,
        3 * set_id + number as consensus_id,
        [-mean_rank, mean_share, mean_value][number] as score
    from means
    cross join (values (1, 'rank'), (2, 'share'), (3, 'magnitude')) as ways (number, aggregation)
    where level = 'feature' or aggregation = 'rank'
)

select
    sets.* exclude (set_id),
    scored.* exclude (set_id, score),
    {{ average_rank('score', 'consensus_id, level') }} as rank
from scored
inner join sets using (set_id)
