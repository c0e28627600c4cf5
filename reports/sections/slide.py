"""The importance chart that the user must sign."""

import altair as alt

from rashomon_lab.reports.exhibit import Exhibit, Section
from rashomon_lab.reports.style import INK, ORANGE, SKY, Drawing, names, percent, tips

SHOWN = 20
UNORDERED = "no reliable order"
LEGEND = (
    "A tier leads all below it. Inside a tier, and among grey bars, no order is reliable.",
    "Thick line: 95% interval from sampling rows. Thin line: range over good models and windows.",
)


def _importance_sql(mart: str, name: str) -> str:
    return f"""
    select study, engine, method, eps, {name} as name, share, share_low, share_high, share_min,
        share_max, min_rank as best_rank, max_rank as worst_rank, n_models as models,
        row_number() over (view order by tier, rank, share desc, {name}) as position,
        coalesce('tier ' || tier, '{UNORDERED}') as tier
    from marts.{mart}
    window view as (partition by study, engine, method, eps)
    qualify position <= if(share < 0.005, {SHOWN // 2}, {SHOWN})
    """


def _importance(step: int) -> Drawing:
    rows = alt.Chart().encode(
        y=names("name"),
        tooltip=tips(
            name="",
            tier="",
            share=".1%",
            share_low=".1%",
            share_high=".1%",
            best_rank="~g",
            worst_rank="~g",
            models=",",
        ),
    )
    # Colour only sets neighbouring tiers apart; the label beside each bar names its tier.
    fill = alt.Color(
        "shade:N", scale=alt.Scale(domain=[1, 0, -1], range=[SKY, ORANGE, "#CBD2D9"]), legend=None
    )
    return (
        alt.layer(
            rows.mark_bar(size=17).encode(x=percent("share", "share of mean |SHAP|"), color=fill),
            rows.mark_rule(color=INK, strokeWidth=1).encode(x="share_min:Q", x2="share_max:Q"),
            rows.mark_rule(color=INK, strokeWidth=5).encode(x="low:Q", x2="high:Q"),
            rows.mark_text(align="left", dx=6, color=INK, fontSize=11).encode(
                x=alt.value("width"), text="label:N"
            ),
        )
        .transform_calculate(
            shade=f"datum.tier == '{UNORDERED}' ? -1 : toNumber(slice(datum.tier, 5)) % 2",
            low="isValid(datum.share_low) ? datum.share_low : datum.share",
            high="isValid(datum.share_high) ? datum.share_high : datum.share",
            label="format(datum.share, '.0%') + (datum.shade < 0 ? '' : ' · ' + datum.tier)",
        )
        .properties(height=alt.Step(step))
    )


SECTION = Section(
    "The chart for the slide",
    [
        Exhibit(
            "importance",
            "What drives the forecast",
            f"The leading features, {SHOWN} at most. You can say that a tier leads all below it, "
            "but not how features rank inside a tier, or among the grey bars. The thick line is "
            "the 95% interval from sampling rows; the thin one spans the good models of all "
            "windows.",
            _importance_sql("feature_stability", "feature"),
            _importance,
            legend=LEGEND,
        ),
        Exhibit(
            "group_importance",
            "The same, by group of features",
            "Related features, such as the lags of one variable, trade credit. Their sum often "
            "holds its position where they do not.",
            _importance_sql("group_stability", "feature_group"),
            _importance,
            "Groups are summed row by row, and this view has no sound SHAP values by row.",
            legend=LEGEND,
        ),
        Exhibit(
            "kinds",
            "How much models differ, by kind of feature",
            "SHAP-CV is the spread of an importance across the good models, over its mean. At 0 "
            "they agree.",
            """select study, engine, method, eps, replace(kind, '_', ' ') as "Kind",
                n_features as "Features", printf('%.0f%%', 100 * share) as "Share",
                round(median_shap_cv, 2) as "Median SHAP-CV"
            from marts.kind_stability order by share desc""",
        ),
        Exhibit(
            "correlations",
            "Features that move together",
            "Equally good models can credit either one of such a pair. These are the eight "
            "closest pairs.",
            """select study, feature_a as "Feature", feature_b as "and",
                round(correlation, 3) as "Correlation"
            from marts.feature_correlations
            qualify row_number() over (
                partition by study order by abs(correlation) desc, feature_a, feature_b
            ) <= 8
            order by abs(correlation) desc, feature_a, feature_b""",
            empty="No pair is strongly correlated, or the study has no feature values.",
        ),
    ],
)
