-- ρ across time, beside the thesis's
-- Its sixth set, Cable Demand, is proprietary; a monthly demand panel stands in for it.
with thesis (place, study, autogluon, h2o) as (
    values
    (1, 'electricity', 0.961, 0.975),
    (2, 'etth1', 0.792, 0.811),
    (3, 'etth2', 0.853, 0.818),
    (4, 'ettm1', 0.941, 0.943),
    (5, 'm4_monthly', 0.964, 0.937),
    (6, 'monthly_demand', 0.789, 0.768)
)

select
    study,
    autogluon as "AutoGluon, thesis",
    max(mean_spearman) filter (engine = 'autogluon') as "AutoGluon, ours",
    h2o as "H2O, thesis",
    max(mean_spearman) filter (engine = 'h2o') as "H2O, ours"
from thesis
inner join marts.temporal_stability using (study)
where method = 'interventional' and eps = 0.05
group by place, study, autogluon, h2o
order by place;

-- Agreement
select
    study,
    engine,
    printf('%.1f', mean_set_size) as "members a fit",
    within_fit.mean_spearman as "ρ within a fit",
    within_fit.min_spearman as "least pair",
    refit.mean_spearman as "ρ of refitted best",
    printf('%.0f%%', 100 * leader.support) as "same leader",
    printf('%.0f%%', 100 * three.support_in_order) as "same top three"
from marts.within_fit_stability as within_fit
inner join marts.refit_stability as refit using (study, engine, method, eps)
inner join marts.top_claims as leader using (study, engine, method, eps)
inner join marts.top_claims as three using (study, engine, method, eps)
where method = 'interventional' and eps = 0.05 and pairing = 'best' and leader.depth = 1 and three.depth = 3
order by study, engine;

-- H2O's ρ across time, with every explanation counted
with forests as (
    select study, count(*) filter (family = 'XRT') as n_xrt
    from marts.rashomon_members
    where engine = 'h2o' and eps = 0.05
    group by all
),

ways as (
    select study, concat_ws(' ', method, aggregation, scope) as way, mean_spearman
    from marts.stability_sensitivity
    where engine = 'h2o' and eps = 0.05
)

select
    study,
    n_xrt as "XRT members",
    max(mean_spearman) filter (way = 'path_dependent rank all') as "path, ranks",
    max(mean_spearman) filter (way = 'path_dependent magnitude all') as "path, magnitudes",
    max(mean_spearman) filter (way = 'path_dependent magnitude sound') as "the same, sound only",
    max(mean_spearman) filter (way = 'interventional rank all') as "interventional, ranks",
    max(mean_spearman) filter (way = 'interventional magnitude all') as "interventional, magnitudes"
from ways
inner join forests using (study)
group by study, n_xrt
order by study;

-- The audit
select
    engine,
    family,
    method,
    count(*) as explanations,
    count(*) filter (not is_sound) as unsound,
    printf('%.1e', max(additivity_error)) as "largest miss"
from marts.explanations
where status != 'not_applicable'
group by all
having unsound > 0 or family = 'XRT'
order by engine, family, method;

-- Skill
with windows as (
    select
        study,
        engine,
        window_id,
        printf('%d/%d', count(*) filter (skill > 0), count(*)) as ahead,
        avg(1 - model_scores.test_mae / naive_scores.test_mae) filter (score_rank = 1) as over_last
    from marts.model_scores
    inner join marts.naive_scores using (study, window_id)
    where naive = 'last' and min_eps <= 0.05
    group by all
)

select
    study,
    engine,
    string_agg(ahead, ', ' order by window_id) as "members ahead, by window",
    printf('%.1f%%', 100 * skill) as "best models' skill",
    printf('%.1f%%', 100 * worst_window_skill) as "worst window",
    printf('%.1f%%', 100 * avg(over_last)) as "against the last value",
    verdict
from marts.verdicts
inner join windows using (study, engine)
where method = 'interventional' and eps = 0.05
group by study, engine, skill, worst_window_skill, verdict
order by study, engine;
