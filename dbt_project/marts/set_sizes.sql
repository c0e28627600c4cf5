with methods as (
    select distinct study, engine, method from {{ ref('int_explanations') }}
),

members as (
    select
        models.*,
        method,
        eps,
        coalesce(explanations.status = 'done', false) as is_explained,
        coalesce(explanations.is_sound, false) as is_sound
    from {{ ref('int_models') }} as models
    inner join {{ ref('stg_tolerances') }} using (study)
    inner join methods using (study, engine)
    left join {{ ref('int_explanations') }} as explanations using (model_id, method)
    where models.min_eps <= eps
)

select
    study,
    engine,
    seed,
    window_id,
    method,
    eps,
    (best_loss + abs(best_loss) * eps) * if(metric = 'ic', -1, 1) as score_limit,
    count(*) as n_members,
    count(distinct fingerprint) as n_distinct,
    count(distinct fingerprint) filter (is_sound) as n_sound,
    count(*) filter (is_explained and not is_sound) as n_unsound,
    count(*) filter (not is_explained) as n_unexplained,
    count(distinct family) as n_families,
    list_sort(list(distinct family)) as families
from members
group by all
