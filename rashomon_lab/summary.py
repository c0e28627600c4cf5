"""The verdict as text, for a terminal or a notebook."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from rashomon_lab import terminal
from rashomon_lab.output import Output
from rashomon_lab.warehouse.query import connect, has_every_mart
from rashomon_lab.warehouse.views import IN_VIEW

COLOURS = {"stable": "green", "partly_stable": "yellow", "unstable": "red"}
VIEWS_IN_FULL = 3

# The last tier is only what is left over.
LEADERS = f"""
select if(tier < max(tier) over (), tier::varchar, '–') as "tier", feature,
    printf('%.0f%%', 100 * share) as "share", printf('%g to %g', min_rank, max_rank) as "ranks"
from marts.feature_stability as features where {IN_VIEW}
order by features.tier, rank, features.share desc limit 5
"""
OWN_MODELS = f"""
select model as "your model", window_id as "window", if(is_member, 'yes', 'no') as "member",
    printf('%.0f%%', 100 * skill) as "skill", printf('%.2f', mean_spearman) as "ρ with members",
    printf('%.2f', members_spearman) as "ρ among them",
    coalesce(array_to_string(leaders, ', '), reason) as "its leaders",
    array_to_string(members_leaders, ', ') as "theirs"
from marts.own_models where {IN_VIEW} order by model, window_id
"""
BY_GROUP = f"""
select 'By group: ' || grouped.verdict || '. ' || grouped.reason
from marts.group_verdicts as grouped
inner join marts.verdicts using (study, engine, method, eps)
where {IN_VIEW} and verdicts.verdict != 'stable' and grouped.verdict in ('stable', 'partly_stable')
    and study in (select study from marts.features group by study, feature_group having count() > 1)
"""
FIGURES = f"""
select concat_ws(
    '; ',
    printf('%.1f members a fit', within.mean_set_size),
    printf('ρ = %.2f within a fit', within.mean_spearman),
    printf('ρ = %.2f across windows', across.mean_spearman)
) || '.'
from marts.within_fit_stability as within
inner join marts.temporal_stability as across using (study, engine, method, eps)
where {IN_VIEW}
"""
OTHER_METHODS = """
select 'Under other methods: ' || string_agg(method || ' is ' || verdict, ', ' order by method)
    || '.'
from marts.verdicts where study = ? and engine = ? and method != ? and eps = ? having count() > 0
"""


def show_verdicts(out: Output, verdicts: pd.DataFrame) -> None:
    rows = verdicts.fillna({"advice": "", "not_checked": ""})
    with connect(out.warehouse) as warehouse:
        is_whole = has_every_mart(warehouse)
        for row in rows.itertuples():
            view = [row.study, row.engine, row.method, row.eps]
            terminal.say("\n{} · {} · {} · ε = {:g}".format(*view))
            terminal.say(f"Verdict: {row.verdict}", f"bold {COLOURS.get(row.verdict, '')}")
            terminal.say(row.reason)
            _say(warehouse, BY_GROUP, view)
            for sentences in filter(None, (row.advice, row.not_checked)):
                terminal.say(sentences)
            # A ranking is shown only where there is evidence to judge it by.
            if row.verdict in COLOURS and len(rows) <= VIEWS_IN_FULL:
                _tabulate(warehouse, LEADERS, view)
            if is_whole:
                _tabulate(warehouse, OWN_MODELS, view)
            _say(warehouse, FIGURES, view, "dim")
            _say(warehouse, OTHER_METHODS, view, "dim")
    terminal.say(f"\nReport: {out.report}")


def _say(warehouse: DuckDBPyConnection, sql: str, view: Sequence[Any], style: str = "") -> None:
    for (sentence,) in warehouse.execute(sql, view).fetchall():
        terminal.say(sentence, style)


def _tabulate(warehouse: DuckDBPyConnection, sql: str, view: Sequence[Any]) -> None:
    cursor = warehouse.execute(sql, view)
    if rows := cursor.fetchall():
        terminal.say("")
        terminal.show_table([column[0] for column in cursor.description], rows)
