"""The verdict as lines and small tables, for a terminal or a notebook."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.findings import findings
from rashomon_lab.reports.wording import joined, say
from rashomon_lab.warehouse.query import connect
from rashomon_lab.warehouse.sets import SetKey, stored_sets

COLOURS = {"stable": "green", "partly_stable": "yellow", "unstable": "red"}
SETS_IN_FULL = 3

LEADERS = """
select coalesce(tier::varchar, '–') as "tier", feature,
    printf('%.0f%%', 100 * share) as "share", printf('%g to %g', min_rank, max_rank) as "ranks",
    if(description = feature, '', description) as "in words"
from marts.feature_stability as ranked inner join marts.features using (study, feature)
where set_id = ? and share > 0
order by ranked.tier, rank, ranked.share desc limit 5
"""
OWN_MODELS = """
select set_id, model as "Your model", window_id as "Window", if(is_member, 'yes', 'no') as "Member",
    printf('%.0f%%', 100 * skill) as "Skill", printf('%.2f', mean_spearman) as "ρ with members",
    printf('%.2f', members_spearman) as "ρ among them",
    coalesce(array_to_string(leaders, ' › '), reason) as "Its leaders",
    array_to_string(members_leaders, ' › ') as "Theirs"
from marts.own_models
"""
BY_GROUP = """
select grouped.verdict, grouped.reason
from marts.group_verdicts as grouped
inner join marts.verdicts using (study, set_id)
where set_id = ? and verdicts.verdict != 'stable' and grouped.verdict in ('stable', 'partly_stable')
    and not starts_with(verdicts.reason, grouped.reason)
    and study in (select study from marts.features group by study, feature_group having count() > 1)
"""
AGREEMENT = """
select within.mean_set_size, within.mean_spearman, across.mean_spearman
from marts.within_fit_stability as within
inner join marts.temporal_stability as across using (set_id)
where set_id = ?
"""
OTHER_METHODS = """
select others.method, others.verdict
from marts.verdicts as own inner join marts.verdicts as others using (study, engine, eps)
where own.set_id = ? and others.method != own.method order by all
"""


@dataclass(frozen=True)
class Line:
    text: str
    style: str = ""


@dataclass(frozen=True)
class Listing:
    columns: list[str]
    rows: list[tuple]


def summary(path: Path, among: Collection[str] = (), **narrowing: Any) -> list[Line | Listing]:
    """Of the studies `among`, or else of all that `narrowing` leaves."""
    with connect(path) as warehouse:
        keys = [k for k in stored_sets(warehouse, **narrowing) if not among or k.study in among]
        return [part for key in keys for part in _of_set(warehouse, key, len(keys) <= SETS_IN_FULL)]


def _of_set(warehouse: DuckDBPyConnection, key: SetKey, in_full: bool) -> Iterator[Line | Listing]:
    def rows(sql: str) -> list[tuple]:
        return warehouse.execute(sql, [key.set_id]).fetchall()

    def listed(sql: str) -> Iterator[Listing]:
        if found := rows(sql):
            kept = [n for n, cells in enumerate(zip(*found, strict=True)) if set(cells) != {""}]
            names = [warehouse.description[n][0] for n in kept]
            yield Listing(names, [tuple(row[n] for n in kept) for row in found])

    [(verdict, reason, *more)] = rows(
        "select verdict, reason, advice, not_checked from marts.verdicts where set_id = ?"
    )
    yield Line(f"\n{key}")
    yield Line(f"Verdict: {verdict}", f"bold {COLOURS.get(verdict, '')}")
    yield Line(reason)
    for grouped, why in rows(BY_GROUP):
        yield Line(say("summary_groups", verdict=grouped, reason=why))
    yield from map(Line, filter(None, more))
    # A ranking is shown only where there is evidence to judge it by.
    if verdict in COLOURS and in_full:
        for heading, sentences in findings(warehouse, key[:4]).items():
            yield Line(f"\n{heading}", "bold")
            yield from (Line(f"- {sentence}") for sentence in sentences)
        yield from listed(LEADERS)
    yield from listed(
        f"select * exclude (set_id) from ({OWN_MODELS}) where set_id = ? order by 1, 2"
    )
    for size, within, across in rows(AGREEMENT):
        figures = joined(
            say("summary_set_size", size=f"{size:.0f}"),
            None if within is None else say("summary_within", rho=f"{within:.2f}"),
            None if across is None else say("summary_across", rho=f"{across:.2f}"),
        )
        yield Line(figures, "dim")
    for method, other in rows(OTHER_METHODS):
        yield Line(say("summary_method", method=method, verdict=other), "dim")
