"""Which Rashomon sets a request means."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import isclose
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from duckdb import DuckDBPyConnection

from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import connect

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_METHOD = "interventional"


class SetKey(NamedTuple):
    study: str
    engine: str
    method: str
    eps: float
    set_id: str

    def __str__(self) -> str:
        return f"{self.study} · {self.engine} · {self.method} · ε = {self.eps:g}"


def verdicts(
    path: Path,
    study: str | None = None,
    engine: str | None = None,
    method: str | None = None,
    eps: float | None = None,
) -> "pd.DataFrame":
    """Rows of marts.verdicts: by default of each study and engine, at the study's headline ε."""
    with connect(path) as connection:
        sets = stored_sets(connection, study, engine, method, eps)
        return connection.execute(
            "from marts.verdicts where list_contains(?, set_id) order by study, engine, method",
            [[each.set_id for each in sets]],
        ).df()


def only(key: str, values: Iterable[Any]) -> Any:
    """The one study, engine, method or ε that the user can mean."""
    choices = sorted(set(values))
    if not choices:
        raise RequestError("The warehouse holds no study.")
    if len(choices) > 1:
        raise RequestError(f"Name one {key} with --{key}: {', '.join(map(str, choices))}.")
    return choices[0]


def stored_sets(
    connection: DuckDBPyConnection,
    study: str | None = None,
    engine: str | None = None,
    method: str | None = None,
    eps: float | None = None,
) -> list[SetKey]:
    stored = connection.execute(
        "select study, engine, method, eps, set_id from marts.verdicts order by all"
    )
    sets = list(map(SetKey._make, stored.fetchall()))
    for key, wanted in (("study", study), ("engine", engine), ("method", method)):
        if wanted is not None:
            require(key, wanted, {getattr(each, key) for each in sets})
            sets = [each for each in sets if getattr(each, key) == wanted]

    usual = {each[:2] for each in sets if each.method == DEFAULT_METHOD}
    sets = [each for each in sets if each.method == DEFAULT_METHOD or each[:2] not in usual]

    if eps is None:
        headlines = connection.execute("select study, headline_eps from marts.studies").fetchall()
        return [each for each in sets if (each.study, each.eps) in headlines]
    if not any(isclose(each.eps, eps) for each in sets):
        known = ", ".join(f"{each:g}" for each in sorted({each.eps for each in sets}))
        raise RequestError(
            f"There is no ε = {eps:g}. Choose from {known}, or use `rashomon refresh --eps`."
        )
    return [each for each in sets if isclose(each.eps, eps)]


def require(noun: str, name: str, known: Iterable[str]) -> None:
    names = sorted(known)
    if name not in names:
        near = get_close_matches(name, names, 5, 0) if len(names) > 10 else names
        hint = "The closest are" if len(names) > 10 else "Choose from"
        raise RequestError(f'There is no {noun} "{name}". {hint}: {", ".join(near)}.')
