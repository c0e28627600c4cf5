"""The importance chart that the user must sign, and its kin."""

import altair as alt

from rashomon_lab.reports.exhibit import VIEW, Exhibit, Section, named
from rashomon_lab.reports.style import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PINK,
    RED,
    SKY,
    YELLOW,
    Drawing,
    Frame,
    beside,
    names,
    percent,
    tips,
)

SHOWN = 12
TIERS = [BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, "#7A5195", "#8C613C", "#4D7C0F"]

FEATURES = f"select *, feature as code from marts.feature_stability {named()}"
GROUPS = """
select *, feature_group as code from marts.group_stability
inner join (select distinct study, feature_group, group_description as name from marts.features)
    using (study, feature_group)
"""
LEVERS = f"select * replace (null::integer as tier) from ({FEATURES}) where kind = 'covariate'"


def _leading(ranking: str) -> str:
    return f"""
    select {VIEW}, name, nullif(code, name) as "column", share, share_low, share_high, share_min,
        share_max, min_rank as best_rank, max_rank as worst_rank, n_models as models, tier,
        row_number() over (view order by tier, rank, share desc, code) as position
    from ({ranking})
    window view as (partition by {VIEW})
    qualify position <= {SHOWN}
    """


def _notes(ranking: str, things: str, unordered: str) -> str:
    """Only of marks that are drawn."""
    return f"""
    select {VIEW}, concat_ws(
        ' ',
        if(count(*) > {SHOWN}, printf('These are {SHOWN} of %d {things}.', count(*)), null),
        if(
            count(tier) > 0,
            'A tier leads all below it. Inside a tier, and among grey bars, no order is reliable.',
            '{unordered}'
        ),
        if(count(share_low) > 0, 'The thick line is the 95% interval from sampling rows.', null),
        'The thin line spans the good models of all windows.'
    ) as note
    from ({ranking}) group by all
    """


def _importance(frame: Frame) -> Drawing:
    rows = alt.Chart().encode(
        y=names(),
        tooltip=tips(
            name="",
            column="",
            tier="",
            share=".1%",
            share_low=".1%",
            share_high=".1%",
            best_rank="~g",
            worst_rank="~g",
            models=",",
        ),
    )
    scale = alt.Scale(domain=list(range(len(TIERS) + 1)), range=["#CBD2D9", *TIERS])
    return (
        alt.layer(
            rows.mark_bar(size=17).encode(
                x=percent("share", "share of the importance (mean |SHAP|)"),
                color=alt.Color("shade:N", scale=scale, legend=None),
            ),
            rows.mark_rule(color=INK, strokeWidth=1).encode(x="share_min:Q", x2="share_max:Q"),
            rows.mark_rule(color=INK, strokeWidth=5).encode(x="low:Q", x2="high:Q"),
            beside(rows, "label"),
        )
        .transform_calculate(
            shade=f"datum.tier ? (datum.tier - 1) % {len(TIERS)} + 1 : 0",
            low="isValid(datum.share_low) ? datum.share_low : datum.share",
            high="isValid(datum.share_high) ? datum.share_high : datum.share",
            label="format(datum.share, '.0%') + (datum.tier ? ' · tier ' + datum.tier : '')",
        )
        .properties(height=alt.Step(frame.step))
    )


NO_ORDER = "No order among these bars is reliable."
IMPORTANCE = Exhibit(
    "importance",
    "What drives the forecast",
    "Each bar is a feature's share of all that moves the forecast, averaged over the good models.",
    _leading(FEATURES),
    _importance,
    about="features",
    notes=_notes(FEATURES, "features", NO_ORDER),
)

SECTION = Section(
    "Related features",
    [
        Exhibit(
            "group_importance",
            "What drives the forecast, by group of features",
            "Related features, such as the lags of one variable, trade credit. Their sum often "
            "holds its position where they do not.",
            _leading(GROUPS),
            _importance,
            "Groups are summed row by row, and this view has no sound SHAP values by row.",
            about="groups",
            notes=_notes(GROUPS, "groups", NO_ORDER),
        ),
        Exhibit(
            "lever_importance",
            "The covariates alone",
            "The same shares, without the calendar and the target's own past.",
            _leading(LEVERS),
            _importance,
            "This study has no covariates, or no member with a sound explanation.",
            about="drivers",
            notes=_notes(LEVERS, "covariates", "The order of the bars is no claim."),
        ),
        Exhibit(
            "kinds",
            "How much models differ, by kind of feature",
            "SHAP-CV is the spread of an importance across the good models, over its mean. At 0 "
            "they agree.",
            f"""select {VIEW}, if(kind = 'target_lag', 'the target''s past', kind) as "Kind",
                n_features as "Features", printf('%.0f%%', 100 * share) as "Share",
                round(median_shap_cv, 2) as "Median SHAP-CV"
            from marts.kind_stability order by share desc""",
        ),
        Exhibit(
            "correlations",
            "Features that move together",
            "Equally good models can credit either one of such a pair. The closest come first.",
            f"""select study, a as "Feature", b as "and", round(correlation, 3) as "Correlation"
            from marts.feature_correlations {named("feature_a", "a")} {named("feature_b", "b")}
            qualify row_number() over (
                partition by study order by abs(correlation) desc, feature_a, feature_b
            ) <= 8
            order by abs(correlation) desc, feature_a, feature_b""",
            empty="No pair is strongly correlated, or the study has no feature values.",
        ),
    ],
)
