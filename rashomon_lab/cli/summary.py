"""The verdict in the terminal."""

from rashomon_lab import terminal
from rashomon_lab.api import Lab

COLOURS = {"stable": "green", "partly_stable": "yellow", "unstable": "red"}
VIEW = "study = ? and engine = ? and method = ? and eps = ?"
LEADERS = f"""
select tier, feature, printf('%.0f%%', 100 * share), printf('%g to %g', min_rank, max_rank)
from marts.feature_stability where {VIEW} order by tier, rank, share desc limit 5
"""
FIGURES = f"""
select concat_ws(
    '; ',
    printf('%.1f members a fit', within.mean_set_size),
    printf('ρ = %.2f within a fit', within.mean_spearman),
    printf('ρ = %.2f across windows', across.mean_spearman)
)
from marts.within_fit_stability as within
inner join marts.temporal_stability as across using (study, engine, method, eps)
where {VIEW}
"""


def show_verdicts(lab: Lab) -> None:
    from rashomon_lab.warehouse.query import connect

    verdicts = lab.verdict().fillna({"advice": "", "not_checked": ""})
    with connect(lab.out.warehouse) as warehouse:
        for row in verdicts.itertuples():
            view = [row.study, row.engine, row.method, row.eps]
            terminal.say("\n{} · {} · {} · ε = {:g}".format(*view))
            terminal.say(f"Verdict: {row.verdict}", f"bold {COLOURS.get(row.verdict, '')}")
            for sentences in filter(None, (row.reason, row.advice, row.not_checked)):
                terminal.say(sentences)
            # A ranking is shown only where there is evidence to judge it by.
            if row.verdict in COLOURS and len(verdicts) <= 3:
                leaders = warehouse.execute(LEADERS, view).fetchall()
                terminal.say("")
                terminal.show_table(["tier", "feature", "share", "rank"], leaders)
            for (figures,) in warehouse.execute(FIGURES, view).fetchall():
                terminal.say(f"{figures}.", "dim")
    terminal.say(f"\nReport: {lab.out.report}")
