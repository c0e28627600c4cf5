select
    set_id,
    window_id,
    count(*) as n_members,
    {{ ordered('avg', 'score') }} as val_mae
from {{ ref('int_members') }} as members
left join {{ ref('int_scores') }} as scores
    on members.model_id = scores.model_id and period = 'val' and metric = 'mae'
where is_distinct
group by all
