{{ config(materialized="replaced_view") }}

with means as (
    select
        set_id,
        split_by,
        case split_by when 'seed' then cast(seed as varchar) else family end as subset,
        feature,
        {{ ordered('avg', 'share') }} as share,
        avg(rank) as mean_rank,
        count(*) as n_models
    from {{ ref('int_sound_members') }}
    inner join {{ ref('int_importances') }} using (explanation_id)
    cross join (values ('seed'), ('family')) as splits (split_by)
    where level = 'feature' and (is_distinct or split_by = 'seed')
    group by all
)

select
    study,
    engine,
    method,
    eps,
    split_by,
    subset,
    feature,
    share,
    {{ average_rank('-mean_rank', 'set_id, split_by, subset') }} as rank,
    mean_rank,
    n_models,
    set_id
from means
inner join {{ ref('int_sets') }} using (set_id)
