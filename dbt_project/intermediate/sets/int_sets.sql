-- A set is the members of every seed and window of one study and engine, under one method and ε. Its id
-- depends on these four alone, so it is the same in every build.
with tried as (
    select distinct study, engine, method from {{ ref('int_explanations') }}
),

methods as (
    select distinct study, engine, coalesce(method, 'interventional') as method
    -- A search that finished no model gets a verdict too.
    from {{ ref('stg_fits') }}
    left join tried using (study, engine)
)

select
    left(md5(cast(json_array(study, engine, method, eps) as varchar)), 12) as set_id,
    study,
    engine,
    method,
    eps
from methods
inner join {{ ref('stg_tolerances') }} using (study)
