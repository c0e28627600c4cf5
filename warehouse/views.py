"""Which study, engine, method and ε a request means."""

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
IN_VIEW = "study = ? and engine = ? and method = ? and eps = ?"


class View(NamedTuple):
    study: str
    engine: str
    method: str
    eps: float


def verdicts(
    path: Path,
    study: str | None = None,
    engine: str | None = None,
    method: str | None = None,
    eps: float | None = None,
) -> "pd.DataFrame":
    """Rows of marts.verdicts: by default of each study and engine, at the study's headline ε."""
    with connect(path) as connection:
        views = stored_views(connection, study, engine, method, eps)
        wanted = " or ".join([IN_VIEW] * len(views)) or "false"
        return connection.execute(
            f"select * from marts.verdicts where {wanted} order by study, engine, method",
            [key for view in views for key in view],
        ).df()


def only(key: str, values: Iterable[Any]) -> Any:
    """The one study, engine, method or ε that the user can mean."""
    choices = sorted(set(values))
    if not choices:
        raise RequestError("The warehouse holds no study.")
    if len(choices) > 1:
        raise RequestError(f"Name one {key} with --{key}: {', '.join(map(str, choices))}.")
    return choices[0]


def stored_views(
    connection: DuckDBPyConnection,
    study: str | None,
    engine: str | None,
    method: str | None,
    eps: float | None,
) -> list[View]:
    stored = connection.execute(
        "select study, engine, method, eps from marts.verdicts order by all"
    )
    views = list(map(View._make, stored.fetchall()))
    for key, wanted in (("study", study), ("engine", engine), ("method", method)):
        if wanted is not None:
            require(key, wanted, {getattr(view, key) for view in views})
            views = [view for view in views if getattr(view, key) == wanted]

    usual = {view[:2] for view in views if view.method == DEFAULT_METHOD}
    views = [view for view in views if view.method == DEFAULT_METHOD or view[:2] not in usual]

    if eps is None:
        headlines = connection.execute("select study, headline_eps from marts.studies").fetchall()
        return [view for view in views if (view.study, view.eps) in headlines]
    if not any(isclose(view.eps, eps) for view in views):
        known = ", ".join(f"{each:g}" for each in sorted({view.eps for view in views}))
        raise RequestError(
            f"There is no ε = {eps:g}. Choose from {known}, or use `rashomon refresh --eps`."
        )
    return [view for view in views if isclose(view.eps, eps)]


def require(noun: str, name: str, known: Iterable[str]) -> None:
    names = sorted(known)
    if name not in names:
        near = get_close_matches(name, names, 5, 0) if len(names) > 10 else names
        hint = "The closest are" if len(names) > 10 else "Choose from"
        raise RequestError(f'There is no {noun} "{name}". {hint}: {", ".join(near)}.')
