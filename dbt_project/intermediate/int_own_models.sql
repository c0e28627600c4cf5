{{ config(materialized="ephemeral") }}

-- A fit's settings name the models that the user brought.
select
    study, engine, seed, window_id, model, views.method, views.eps,
    scores.gap,
    scores.skill,
    coalesce(scores.min_eps <= views.eps, false) as is_member,
    coalesce(scores.failure, explanations.reason) as reason,
    case when explanations.is_sound then explanations.explanation_id end as id_a,
    explanations.fingerprint
from {{ ref('model_scores') }} as scores
inner join {{ source('raw', 'fits') }} as fits using (study, engine, seed, window_id)
inner join {{ ref('verdicts') }} as views using (study, engine)
left join {{ ref('int_explanations') }} as explanations
    using (study, engine, seed, window_id, model, method)
where list_contains(json_keys(fits.settings, '$.models'), model)
