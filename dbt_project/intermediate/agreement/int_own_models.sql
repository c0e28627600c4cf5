{{ config(materialized="ephemeral") }}

-- A fit's settings name the models that the user brought.
select
    set_id, seed, window_id, model,
    gap,
    skill,
    coalesce(models.min_eps <= eps, false) as is_member,
    coalesce(failure, explanations.reason) as reason,
    case when explanations.is_sound then explanations.explanation_id end as id_a,
    explanations.fingerprint
from {{ ref('int_models') }} as models
inner join {{ ref('stg_fits') }} as fits using (study, engine, seed, window_id)
inner join {{ ref('int_sets') }} using (study, engine)
left join {{ ref('int_model_skill') }} using (model_id)
left join {{ ref('int_explanations') }} as explanations
    using (study, engine, seed, window_id, model, method)
where list_contains(json_keys(fits.settings, '$.models'), model)
