"""The dbt project's models as plain SQL, for questions that are asked after a build."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.dbt_project.definitions import PROJECT

LAYERS = ("staging", "intermediate", "marts")
NEED_DBT = ("data_tests", "freshness", "generate_schema_name", "materializations")
"""Macros that no model uses, and that plain Jinja cannot read."""


class Models:
    """With the thresholds of the warehouse's own build."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        found = connection.execute("select name, value from marts.thresholds").fetchall()
        self._thresholds = {name: f"{value:.15g}" for name, value in found}
        self.kinds: dict[str, str] = {}
        """How each rendered model is materialized, where it says so."""

    @staticmethod
    def relation(name: str) -> str:
        """A name that is no model is a seed's."""
        layer = _files()[name].relative_to(PROJECT).parts[0] if name in _files() else "staging"
        return f"{layer}.{name}"

    def render(self, name: str, ref: Callable[[str], str]) -> str:
        def config(materialized: str) -> str:
            self.kinds[name] = materialized
            return ""

        given = {"ref": ref, "var": self._thresholds.__getitem__}
        macros = vars(_macros().make_module(given))
        return _compiled(_files()[name].read_text("utf-8")).render(
            macros | given, config=config, source="{}.{}".format
        )


@cache
def _files() -> dict[str, Path]:
    return {file.stem: file for layer in LAYERS for file in (PROJECT / layer).rglob("*.sql")}


@cache
def _macros() -> Any:
    files = sorted(file for file in PROJECT.glob("macros/*.sql") if file.stem not in NEED_DBT)
    return _compiled("".join(file.read_text("utf-8") for file in files))


@cache
def _compiled(text: str) -> Any:
    import jinja2

    return jinja2.Template(text)
