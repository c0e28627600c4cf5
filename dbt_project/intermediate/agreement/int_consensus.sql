with members as (
    select
        explanation_id,
        set_id,
        seed,
        window_id,
        window_number,
        scope,
        dense_rank() over (order by set_id, seed, window_id, scope) as fit_number
    from {{ ref('int_members') }}
    cross join (values ('sound'), ('all')) as scopes (scope)
    where not is_copy and total_importance is not null and (is_sound or scope = 'all')
),

fits as (
    select distinct * exclude (explanation_id) from members
),

means as (
    select
        fit_number,
        level,
        feature_id,
        feature,
        count(*) as n_models,
        avg(rank) as mean_rank,
        favg(coalesce(share, 0)) as mean_share,
        favg(value) as mean_value
    from members
    inner join {{ ref('int_importances') }} using (explanation_id)
    where level = 'feature' or scope = 'sound'
    group by all
),

scored as (
    select
        means.* exclude (mean_share, mean_value),
        aggregation,
        3 * fit_number + number as consensus_id,
        [-mean_rank, mean_share, mean_value][number] as score
    from means
    cross join (values (1, 'rank'), (2, 'share'), (3, 'magnitude')) as ways (number, aggregation)
    where level = 'feature' or aggregation = 'rank'
)

select
    fits.* exclude (fit_number),
    scored.* exclude (fit_number, score),
    {{ average_rank('score', 'consensus_id, level') }} as rank
from scored
inner join fits using (fit_number)
