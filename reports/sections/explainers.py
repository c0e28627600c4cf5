"""Whether the explanations themselves can be trusted."""

import altair as alt

from rashomon_lab.reports.exhibit import Exhibit, Section
from rashomon_lab.reports.style import Drawing, Frame, names, rho_bars, rho_heatmap, tips, wrapped


def _methods(frame: Frame) -> Drawing:
    axis = alt.Axis(
        title=None,
        labelAngle=alt.expr("bandwidth('x') > 100 ? 0 : -90"),
        labelAlign=alt.expr("bandwidth('x') > 100 ? 'center' : 'right'"),
        labelExpr=wrapped(18),
        ticks=False,
        domain=False,
    )
    tooltip = tips(name="", methods="", spearman=".3f", kendall=".3f", jaccard=".3f", pairs=",")
    return rho_heatmap(alt.X("methods:N", axis=axis), names("spearman"), frame.step + 4, tooltip)


SECTION = Section(
    "Explainers",
    [
        Exhibit(
            "methods",
            "Do two methods tell the same story about one model?",
            "Each cell compares two sound explanations of the same models. Below 1, the choice of "
            "explainer alone changes the ranking.",
            """select study, engine, family as name,
                replace(method_a || ' / ' || method_b, '_', '-') as methods,
                mean_spearman as spearman, mean_kendall as kendall, mean_jaccard as jaccard,
                n_pairs as pairs
            from marts.method_agreement where mean_spearman is not null""",
            _methods,
            "No model has sound explanations under two methods.",
        ),
        Exhibit(
            "audit",
            "The audit",
            "An explanation is sound if it passes the checks that its data allows, and only sound "
            "ones are pooled.",
            """select study, engine, method, family as "Family", count(*) as "Models",
                count_if(is_sound)::int as "Sound",
                case when bool_and(is_exact) then 'yes' when bool_or(is_exact) then 'some'
                    when count(is_exact) > 0 then 'no' end as "Exact",
                printf('%.1e', max(additivity_error)) as "Largest miss"
            from marts.explanations group by all order by all""",
            empty="No model was explained with this method.",
            notes="""select study, engine, method,
                'It was checked that the values are finite and of the usual size, ' || if(
                    count(additivity_error) > 0,
                    'and that they add up to each prediction.',
                    'but not that they add up to the predictions, which an import does not have.'
                ) as note
            from marts.explanations group by all""",
        ),
        Exhibit(
            "left_out",
            "What was left out, and why",
            "These models have no say in any figure above.",
            """with reasons as (
                select study, engine, method, seed, window_id, model, case
                    when failure is not null then 'failed: ' || failure
                    when status is null and scores.min_eps is not null
                        then 'a member at some ε, but never explained'
                    when not is_sound then reason
                    when copy_of is not null then 'predicts the same as ' || copy_of
                end as why
                from marts.model_scores as scores
                inner join (select distinct study, engine, method from marts.explanations)
                    using (study, engine)
                left join marts.explanations using (study, engine, method, seed, window_id, model)
            )
            select study, engine, method, model as "Model",
                string_agg(seed || '/' || window_id, ', ' order by seed, window_id)
                    as "Seed/window",
                why as "Why"
            from reasons where why is not null group by all order by all""",
            empty="Nothing was left out.",
        ),
        Exhibit(
            "aggregation",
            "What another way of averaging would have shown",
            "Agreement of consecutive windows. We average the ranks of sound explanations. If the "
            "magnitudes of all give a much shorter bar, one broken explanation has swamped the "
            "rest.",
            """select study, engine, method, eps,
                aggregation || if(scope = 'all', 's of all explanations', 's of the sound ones')
                    as name,
                list_position(['rank', 'share', 'magnitude'], aggregation) * 2
                    + (scope = 'all')::int as position,
                mean_spearman as spearman, mean_kendall as kendall, mean_jaccard as jaccard,
                n_pairs as pairs
            from marts.stability_sensitivity where mean_spearman is not null""",
            lambda frame: rho_bars(frame.step),
            "This needs explanations in two consecutive windows.",
        ),
    ],
)
