"""The parts that the page is made of, and how their rows are fetched."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from rashomon_lab.reports.style import Frame
from rashomon_lab.warehouse.query import records

KEYS = ("study", "engine", "method", "eps")
"""A view is one value of each. A query that returns such a column is filtered by it."""
VIEW = ", ".join(KEYS)

NO_MEMBER = "No member has a sound explanation in this view."
NEEDS_ROWS = "This needs SHAP values and feature values by row, which this study does not have."

NEEDS_VALUES = "This needs sound SHAP values by row, which this view does not have."
# For the queries of an exhibit that is `by_row`.
WINDOW = "study = $study and window_id = $window_id"
FIT = f"{WINDOW} and engine = $engine and method = $method and seed = $seed and model = $model"
SHOWCASE = "$study as study, $engine as engine, $method as method"
UNITS = """coalesce((
    select ' SHAP values are in units of ' || units || '.' from marts.studies where study = $study
), '')"""

About = Literal["features", "groups", "drivers", "checks", "studies"]
"""A ranking of features or of groups, what drivers do, a check of one study, or several studies."""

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
class Picker:
    """A selector of the values in the column `choice`. Without one, `is_usual` marks the rows."""

    label: str
    usual: str | None = None
    """What the selector calls the usual rows. None if they are those of one choice."""


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    reading: str
    """How to read it, in plain words."""
    sql: str
    draw: Callable[[Frame], Any] | None = None
    """Makes an Altair chart with no data. None for a table."""
    empty: str = NO_MEMBER
    """Shown where a view has no rows."""
    about: About = "checks"
    """This decides which verdict goes with it."""
    legend: tuple[str, ...] = ()
    """Lines that explain the marks of a saved chart, which has no `reading` beside it."""
    notes: str | None = None
    """A query for each view's `note`s, which go with the chart on the page and in a file."""
    picker: Picker | None = None
    by_row: bool = False
    """Run the queries for each showcase, with its columns as parameters, so they read little."""
    parameters: str | None = None
    """A query for more parameters of a showcase."""


@dataclass(frozen=True)
class Section:
    title: str
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class Rows:
    """A query's rows, by the values of the keys that it returns."""

    keys: list[str]
    columns: list[str]
    groups: dict[tuple, list[list[Any]]]

    def records(self, view: dict[str, Any]) -> list[dict[str, Any]]:
        rows = self.groups.get(tuple(view[key] for key in self.keys), [])
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


def leading_features(count: int) -> str:
    """A query for the first features of each view, with their `position` and `name` in words."""
    return f"""
    select {VIEW}, feature, name,
        row_number() over (partition by {VIEW} order by rank, feature) as position
    from marts.feature_stability {named()}
    qualify position <= {count}
    """


def named(column: str = "feature", name: str = "name") -> str:
    """A join that gives the feature in `column` its name in words."""
    return f"""inner join (
        select study, feature as {column}, description as {name} from marts.features
    ) using (study, {column})"""


def calls(
    warehouse: DuckDBPyConnection, exhibit: Exhibit, view: dict[str, Any] | None = None
) -> list[dict[str, Any]]:
    """The parameters of each run of its queries: for every view, or at least for the one given."""
    if not exhibit.by_row:
        return [{}]
    found = [
        each
        for each in records(warehouse, SHOWCASES, [])
        if view is None or all(each[key] == view[key] for key in KEYS[:3])
    ]
    if sql := exhibit.parameters:
        return [each | records(warehouse, sql, _used(sql, each))[0] for each in found]
    return found


def fetch(warehouse: DuckDBPyConnection, sql: str | None, runs: list[dict[str, Any]]) -> Rows:
    names: list[str] = []
    groups: dict[tuple, list[list[Any]]] = {}
    for parameters in runs if sql else []:
        cursor = warehouse.execute(str(sql), _used(str(sql), parameters))
        names = [column[0] for column in cursor.description]
        keys = [names.index(key) for key in KEYS if key in names]
        cells = [n for n, name in enumerate(names) if name not in KEYS]
        for row in cursor.fetchall():
            key = tuple(row[n] for n in keys)
            groups.setdefault(key, []).append([_short(row[n]) for n in cells])
    return Rows([k for k in KEYS if k in names], [n for n in names if n not in KEYS], groups)


def _used(sql: str, parameters: dict[str, Any]) -> Any:
    return {name: value for name, value in parameters.items() if f"${name}" in sql}


def _short(value: Any) -> Any:
    """Five digits are more than a chart can show, and keep the page small."""
    return float(f"{value:.5g}") if type(value) in (float, Decimal) else value
