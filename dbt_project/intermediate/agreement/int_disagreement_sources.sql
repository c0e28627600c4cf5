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
    select set_id, source, spearman, kendall, jaccard from pairs

    union all

    select set_id_b as set_id, source, spearman, kendall, jaccard from pairs
    where source = 'method'

    union all

    select a.set_id, source, spearman, kendall, jaccard
    from {{ ref('int_same_row_pairs') }}
    inner join {{ ref('int_sound_members') }} as a on earlier = a.explanation_id
    inner join {{ ref('int_sound_members') }} as b
        on later = b.explanation_id and a.set_id = b.set_id and a.family = b.family
)

select
    set_id,
    source,
    {{ agreement_summary() }}
from sided
where source is not null
group by all
