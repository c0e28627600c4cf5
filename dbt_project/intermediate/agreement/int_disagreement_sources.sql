with pairs as (
    select
        *,
        case
            when differs_in = 'model' and not same_family then 'family'
            when differs_in = 'window' and same_family then 'window'
            when differs_in in ('seed', 'method') and both_distinct then differs_in
        end as source
    from {{ ref('int_member_pairs') }}
    where level = 'feature'
),

-- A pair of methods counts for each of the two.
sided as (
    select * from pairs
    union all
    select * replace (set_id_b as set_id) from pairs
    where source = 'method'
)

select
    set_id,
    source,
    {{ agreement_summary() }}
from sided
where source is not null
group by all
