"""Whether the ranking survives a refit."""

import altair as alt

from rashomon_lab.reports.exhibit import Exhibit, Section, leading_features
from rashomon_lab.reports.style import (
    Drawing,
    colours,
    names,
    rho_bars,
    rho_heatmap,
    small_multiples,
    tips,
)

PATHS_SHOWN = 8
ONE_WINDOW = "This needs sound members in two consecutive windows."


def _paths(step: int) -> Drawing:
    ranks = alt.Scale(reverse=True, zero=False, nice=False, padding=12)
    return (
        alt.Chart()
        .mark_line(point=alt.OverlayMarkDef(size=70), strokeWidth=2)
        .encode(
            x=alt.X("window:O", axis=alt.Axis(labelAngle=0), scale=alt.Scale(padding=0.15)),
            y=alt.Y("rank:Q", scale=ranks, axis=alt.Axis(tickMinStep=1, format="d")),
            color=colours("feature", order="position"),
            tooltip=tips(feature="", window="d", rank="~g", share=".1%", models=","),
        )
        .properties(height=260)
    )


def _against_eps_sql(mart: str) -> str:
    return f"""
    select method, study as data_set, engine as search, eps as tolerance, mean_spearman as spearman,
        std_spearman as sigma, mean_kendall as kendall, mean_jaccard as jaccard, n_pairs as pairs,
        mean_set_size as set_size, dense_rank() over (order by study) as position
    from marts.{mart} where mean_spearman is not null
    """


def _against_eps(step: int) -> Drawing:
    lines = alt.Chart().encode(
        x=alt.X("tolerance:O", title="ε", axis=alt.Axis(labelAngle=0)),
        color=colours("search", "engine"),
    )
    y = alt.Y(
        "spearman:Q",
        title="Spearman ρ",
        scale=alt.Scale(zero=False, domainMax=1),
        axis=alt.Axis(tickCount=5),
    )
    tooltip = tips(
        spearman=".3f", sigma=".3f", kendall=".3f", jaccard=".3f", pairs=",", set_size=".1f"
    )
    chart = alt.layer(
        lines.mark_area(opacity=0.15).encode(y="low:Q", y2="high:Q"),
        lines.mark_line(point=True).encode(y=y, tooltip=tooltip),
    ).transform_calculate(
        low="max(datum.spearman - datum.sigma, -1)", high="min(datum.spearman + datum.sigma, 1)"
    )
    return small_multiples(chart, "data_set", "position").resolve_axis(
        x="independent", y="independent"
    )


def _overview(step: int) -> Drawing:
    x = alt.X(
        "search:N", axis=alt.Axis(title=None, labelAngle=0, ticks=False, domain=False, orient="top")
    )
    tooltip = tips(spearman=".3f", kendall=".3f", jaccard=".3f", pairs=",")
    return rho_heatmap(x, names("data_set"), 40, tooltip)


SECTION = Section(
    "Across time",
    [
        Exhibit(
            "rank_paths",
            "Rank in each window",
            "Each line is one of the leading features, ranked by the good models of each window. "
            "Lines that cross are an order that a refit changed.",
            f"""with leaders as ({leading_features(PATHS_SHOWN)})
            select study, engine, method, eps, feature, position, window_id as "window", rank,
                share, n_models as models
            from marts.rank_paths inner join leaders using (study, engine, method, eps, feature)
            where level = 'feature'""",
            _paths,
        ),
        Exhibit(
            "sources",
            "Where does the disagreement come from?",
            "Agreement of two single models that differ in one thing. The shorter the bar, the "
            "more that thing changes the ranking.",
            """select study, engine, method, eps,
                case source
                    when 'refit' then 'another window: the refit alone'
                    when 'period' then 'another window: its rows alone'
                    else 'another ' || source
                end as source,
                mean_spearman as spearman, mean_spearman as position, mean_kendall as kendall,
                mean_jaccard as jaccard, n_pairs as pairs
            from marts.disagreement_sources where mean_spearman is not null""",
            lambda step: rho_bars("source", 34),
            "No two sound members can be compared in this view.",
        ),
        Exhibit(
            "story_shifts",
            "Did a refit move the story?",
            "Each window's good models against those before them, at the headline ε.",
            """select study, engine, method, window_id as "Window",
                if(moved, 'yes', 'no') as "Moved", message as "How"
            from marts.story_shifts order by window_id""",
            empty=ONE_WINDOW,
        ),
        Exhibit(
            "signed_claims",
            "Signed claims",
            "What each check found as its window arrived.",
            """select study, name as "Claim", window_id as "Window",
                if(holds, 'yes', 'no') as "Holds", message as "Why"
            from marts.claim_history where withdrawn_at is null order by name, window_id""",
            empty="No claim is signed. rashomon sign stores one.",
        ),
        Exhibit(
            "temporal_stability",
            "Agreement of consecutive windows, against ε",
            "The line compares the set's average ranking from one window to the next, and the "
            "band is ± 1σ. A flat line means that the answer does not hang on the choice of ε.",
            _against_eps_sql("temporal_stability"),
            _against_eps,
            ONE_WINDOW,
        ),
        Exhibit(
            "within_fit_stability",
            "Agreement within a fit, against ε",
            "The same for pairs of members of one fit. It tends to fall as worse models are let "
            "in.",
            _against_eps_sql("within_fit_stability"),
            _against_eps,
            "No fit has two distinct members with sound explanations.",
        ),
        Exhibit(
            "overview",
            "Agreement of consecutive windows, by study and engine",
            "All studies that have this method and ε. Darker is more stable.",
            f"select *, tolerance as eps from ({_against_eps_sql('temporal_stability')})",
            _overview,
            ONE_WINDOW,
        ),
        Exhibit(
            "engines",
            "Do the engines agree?",
            "Pairs of members that two searches found on the same window.",
            """select study, method, eps, engine_a || ' and ' || engine_b as "Engines",
                round(mean_spearman, 3) as "ρ", round(mean_kendall, 3) as "τ",
                round(mean_jaccard, 3) as "Top overlap", n_pairs as "Pairs"
            from marts.engine_agreement order by all""",
            empty="Only one engine has sound members under this method.",
        ),
    ],
)
