"""The parts that the page is made of, and how their rows are fetched."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from duckdb import DuckDBPyConnection

KEYS = ("study", "engine", "method", "eps")
"""A view is one value of each. A query that returns such a column is filtered by it."""

NO_MEMBER = "No member has a sound explanation in this view."
NEEDS_ROWS = "This needs SHAP values and feature values by row, which this study does not have."

# The rows of one model stand for a view: the best of the latest window, under its first seed.
SHOWCASES = """
select study, engine, method, seed, window_id, model
from marts.explanations
inner join marts.model_scores using (study, engine, seed, window_id, model)
where is_sound and n_rows > 0 and explanations.min_eps is not null
qualify row_number() over (
    partition by study, engine, method order by window_id desc, seed, score_rank
) = 1
"""


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    reading: str
    """How to read it, in plain words."""
    sql: str
    draw: Callable[[int], Any] | None = None
    """Makes an Altair chart with no data, given the height of a labelled row. None for a table."""
    empty: str = NO_MEMBER
    """Shown where a view has no rows."""
    legend: tuple[str, ...] = ()
    """Lines that explain the marks of a saved chart, which has no `reading` beside it."""
    by_row: bool = False
    """Run the query for each showcase, with its columns as parameters, so that it reads little."""


@dataclass(frozen=True)
class Section:
    title: str
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class ExhibitData:
    """A exhibit's rows, by the values of the keys that its query returns."""

    keys: list[str]
    columns: list[str]
    groups: dict[tuple, list[list[Any]]]

    def records(self, view: dict[str, Any]) -> list[dict[str, Any]]:
        rows = self.groups.get(tuple(view[key] for key in self.keys), [])
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


def leading_features(count: int) -> str:
    """A query for the first features of each view, with their `position`."""
    return f"""
    select study, engine, method, eps, feature, row_number() over (
        partition by study, engine, method, eps order by rank, feature
    ) as position
    from marts.feature_stability
    qualify position <= {count}
    """


def fetch(
    warehouse: DuckDBPyConnection, exhibit: Exhibit, view: dict[str, Any] | None = None
) -> ExhibitData:
    """The exhibit's rows for every view, or at least for the one given."""
    calls: list[dict[str, Any]] = [{}]
    if exhibit.by_row:
        found = warehouse.sql(SHOWCASES).to_arrow_table().to_pylist()
        calls = [
            {name: value for name, value in each.items() if f"${name}" in exhibit.sql}
            for each in found
            if view is None or all(each[key] == view[key] for key in KEYS[:3])
        ]
    names: list[str] = []
    groups: dict[tuple, list[list[Any]]] = {}
    for parameters in calls:
        cursor = warehouse.execute(exhibit.sql, parameters)
        names = [column[0] for column in cursor.description]
        for row in cursor.fetchall():
            cells = dict(zip(names, row, strict=True))
            key = tuple(cells.pop(name) for name in KEYS if name in cells)
            groups.setdefault(key, []).append([_short(cell) for cell in cells.values()])
    return ExhibitData([k for k in KEYS if k in names], [n for n in names if n not in KEYS], groups)


def _short(value: Any) -> Any:
    """Five digits are more than a chart can show, and keep the page small."""
    return float(f"{value:.5g}") if isinstance(value, float | Decimal) else value
