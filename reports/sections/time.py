"""Whether the ranking survives a refit."""

import altair as alt

from rashomon_lab.reports.exhibit import VIEW, Exhibit, Picker, Section, named
from rashomon_lab.reports.style import BLUE, RED, Drawing, Frame, colours, names, rho_bars, tips

LEADERS, MOVERS = 5, 3
WEIGHTY_SHARE = 0.02
"""Ranks of lesser features move a long way by chance."""
ONE_WINDOW = "This needs sound members in two consecutive windows."


PATHS = f"""
with paths as (
    select *, avg(rank) over path as usual, max(share) over path as most,
        max(rank) over path - min(rank) over path as move
    from marts.rank_paths {named(name="choice")} where level = 'feature'
    window path as (partition by set_id, feature)
),
placed as (
    select *, dense_rank() over (partition by set_id order by usual, feature) as position
    from paths
)
select {VIEW}, choice, position, window_id as "window", rank, share, n_models as models,
    position <= {LEADERS} or dense_rank() over (
        partition by set_id
        order by position <= {LEADERS}, most < {WEIGHTY_SHARE}, move desc, feature
    ) <= {MOVERS} as is_usual
from placed order by position, window_id
"""
REFITS = f"""
select {VIEW}, name, position, mean_spearman as spearman, mean_kendall as kendall,
    mean_jaccard as jaccard, n_pairs as pairs
from (
    select *, if(pairing = 'best', 1, 2) as position,
        if(pairing = 'best', 'the best model of each window', 'any good model of each') as name
    from marts.refit_stability
    union all by name
    select *, 3 as position, 'the good models'' joint ranking' as name
    from marts.temporal_stability
)
where mean_spearman is not null
"""
HISTORY = """
select study, name, name as position, window_id as "window", message as why,
    if(holds, 'holds', 'does not hold') as status
from marts.claim_history where withdrawn_at is null
"""


def _history(frame: Frame) -> Drawing:
    domain = ["holds", "does not hold"]
    return (
        alt.Chart()
        .mark_point(size=160, filled=True, opacity=1)
        .encode(
            x=alt.X("window:O", axis=alt.Axis(labelAngle=0)),
            y=names(),
            color=alt.Color(
                "status:N", scale=alt.Scale(domain=domain, range=[BLUE, RED]), title=None
            ),
            shape=alt.Shape(
                "status:N",
                scale=alt.Scale(domain=domain, range=["circle", "triangle-down"]),
                title=None,
            ),
            tooltip=tips(name="", window="d", status="", why=""),
        )
        .properties(height=alt.Step(frame.step + 6))
    )


def _paths(frame: Frame) -> Drawing:
    ranks = alt.Scale(reverse=True, zero=False, nice=False, padding=12)
    return (
        alt.Chart()
        .mark_line(point=alt.OverlayMarkDef(size=70), strokeWidth=2)
        .encode(
            x=alt.X("window:O", axis=alt.Axis(labelAngle=0), scale=alt.Scale(padding=0.15)),
            y=alt.Y("rank:Q", scale=ranks, axis=alt.Axis(tickMinStep=1, format="d")),
            color=colours("choice", order="position"),
            tooltip=[
                alt.Tooltip("choice:N", title="feature"),
                *tips(window="d", rank="~g", share=".1%", models=","),
            ],
        )
        .properties(height=260)
    )


SECTION = Section(
    "Across time",
    [
        Exhibit(
            "rank_paths",
            "Rank in each window",
            "Each line is a feature, ranked by the good models of each window. Lines that cross "
            "are an order that a refit changed.",
            PATHS,
            _paths,
            picker=Picker("Feature", "The leaders and the biggest movers"),
        ),
        Exhibit(
            "refit_stability",
            "How well a ranking survives a refit",
            "Agreement from one window to the next. The first bar is what you would see if you "
            "charted the best model each time.",
            REFITS,
            lambda frame: rho_bars(frame.step),
            ONE_WINDOW,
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
                end as name,
                mean_spearman as spearman, mean_spearman as position, mean_kendall as kendall,
                mean_jaccard as jaccard, n_pairs as pairs
            from marts.disagreement_sources where mean_spearman is not null""",
            lambda frame: rho_bars(frame.step),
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
            "claim_history",
            "The history of signed claims",
            "Each mark is a check, made as its window arrived.",
            HISTORY,
            _history,
            "No claim is signed. rashomon sign stores one.",
        ),
        Exhibit(
            "signed_claims",
            "What each check found",
            "The first window of a claim is the one that it was signed on.",
            """select study, name as "Claim", window_id as "Window",
                if(holds, 'yes', 'no') as "Holds", message as "Why"
            from marts.claim_history where withdrawn_at is null order by name, window_id""",
            empty="No claim is signed.",
        ),
    ],
)
