"""Agreement across tolerances, engines and studies."""

import altair as alt

from rashomon_lab.reports.exhibit import Exhibit, Section
from rashomon_lab.reports.sections.time import ONE_WINDOW
from rashomon_lab.reports.style import Drawing, Frame, colours, rho_bars, small_multiples, tips

SEARCH = "concat(engine, ' · ' || nullif(method, 'interventional'))"
OVERVIEW = f"""
select study || ' · ' || {SEARCH} as name, name as position, mean_spearman as spearman,
    mean_kendall as kendall, mean_jaccard as jaccard, n_pairs as pairs
from marts.temporal_stability as agreement inner join marts.studies using (study)
where agreement.eps = headline_eps and mean_spearman is not null
"""


def _against_eps_sql(mart: str) -> str:
    return f"""
    select study as data_set, {SEARCH} as search, eps as tolerance,
        mean_spearman as spearman,
        std_spearman as sigma, mean_kendall as kendall, mean_jaccard as jaccard, n_pairs as pairs,
        mean_set_size as set_size, dense_rank() over (order by study) as position
    from marts.{mart} where mean_spearman is not null
    """


def _against_eps(frame: Frame) -> Drawing:
    lines = alt.Chart().encode(
        x=alt.X("tolerance:O", title="ε", axis=alt.Axis(labelAngle=0)),
        color=colours("search"),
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


SECTION = Section(
    "Tolerances, engines and studies",
    [
        Exhibit(
            "overview",
            "Agreement of consecutive windows, in every study",
            "Runs and imports alike, each at its headline ε. A high ρ alone upholds no claim.",
            OVERVIEW,
            lambda frame: rho_bars(frame.step),
            ONE_WINDOW,
            about="studies",
        ),
        Exhibit(
            "temporal_stability",
            "Agreement of consecutive windows, against ε",
            "The line compares the set's average ranking from one window to the next, and the "
            "band is ± 1σ. A flat line means that the answer does not hang on the choice of ε.",
            _against_eps_sql("temporal_stability"),
            _against_eps,
            ONE_WINDOW,
            about="studies",
        ),
        Exhibit(
            "within_fit_stability",
            "Agreement within a fit, against ε",
            "The same for pairs of members of one fit. It tends to fall as worse models are let "
            "in.",
            _against_eps_sql("within_fit_stability"),
            _against_eps,
            "No fit has two distinct members with sound explanations.",
            about="studies",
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
