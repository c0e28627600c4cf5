-- Judging every row under every ε would take longer than all other marts together.
with explained as (
    select distinct set_id, window_id, row_id
    from {{ ref('int_members') }}
    inner join {{ ref('int_headlines') }} using (study, eps)
    inner join {{ ref('stg_shap_values') }} using (explanation_id)
    inner join {{ ref('int_blocks') }} using (study, window_id, row_id)
    where is_best and feature_id = 0 and not is_extra
),

sampled as (
    select * from explained
    qualify
        row_number() over (partition by set_id, window_id order by md5(cast(row_id as varchar)))
        <= {{ var('reason_rows') }}
),

reasons as (
    {{ row_reasons('sampled') }}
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
