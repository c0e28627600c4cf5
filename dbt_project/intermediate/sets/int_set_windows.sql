select
    set_id,
    window_id,
    count(*) as n_members,
    {{ ordered('avg', 'typical_error') }} as typical_error
from {{ ref('int_members') }}
left join {{ ref('int_typical_errors') }} using (model_id)
where is_distinct
group by all
