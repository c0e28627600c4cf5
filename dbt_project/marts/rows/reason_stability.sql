with sampled as (
    select distinct * exclude (explanation_id) from {{ ref('int_reason_samples') }}
),

-- One number sorts faster than the four columns that it stands for.
voted as (
    select *
    from ({{ row_votes(ref('int_reason_samples'), 'sample_id', sample=true) }})
    inner join sampled using (sample_id)
),

reasons as (
    {{ row_reasons('voted') }}
)

select
    study,
    engine,
    method,
    eps,
    count(*) as n_rows,
    count(*) filter (among_top = 1) / n_rows as top_reason_holds,
    count(among_top) / n_rows as some_reasons_hold,
    set_id
from reasons
inner join {{ ref('int_sets') }} using (set_id, study)
where rank = 1
group by study, engine, method, eps, set_id
