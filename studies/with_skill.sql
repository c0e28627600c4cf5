-- Stability under --form auto
with claims as (
    select set_id, count(*) filter (holds_in_order) as in_order
    from marts.top_claims
    where depth <= 3
    group by all
),

groupings as (
    select set_id, verdict as by_group from marts.group_verdicts
)

select
    study,
    engine,
    printf('%.1f%% (%.0f%%)', 100 * skill, 100 * worst_window_skill) as "skill (worst window)",
    across.mean_spearman as "ρ across time",
    within_fit.mean_spearman as "ρ within a fit",
    in_order as "leaders in order",
    verdict,
    by_group as "by group"
from marts.verdicts
inner join marts.temporal_stability as across using (study, engine, method, eps, set_id)
inner join marts.within_fit_stability as within_fit using (study, engine, method, eps, set_id)
inner join claims using (set_id)
inner join groupings using (set_id)
where eps = 0.05
order by study, engine desc;
