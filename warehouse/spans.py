"""A study as if it had only some of its windows, so that any claim can be judged on those."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from rashomon_lab.warehouse.database import reading, require_fresh
from rashomon_lab.warehouse.models import LAYERS, Models

BUILT = ("studies", "verdicts", "group_verdicts", "claims", "interactions", "thresholds")
"""The marts that `check` reads."""
OWN_IDS = {"models": "model_id", "explanations": "explanation_id"}


@contextmanager
def span(path: Path, study: str, windows: range, eps: float) -> Iterator[DuckDBPyConnection]:
    """A warehouse in memory, whose marts are built by the dbt project's own SQL."""
    with reading(path) as connection:
        require_fresh(connection, path)
        models = Models(connection)
        connection.execute("attach ':memory:' as span; use span")
        for schema in ("raw", *LAYERS):
            connection.execute(f"create schema {schema}")
        _show_raw(connection, study, windows, eps)
        connection.execute("create table staging.sentences as from warehouse.staging.sentences")
        _build(connection, models, BUILT)
        yield connection


def _show_raw(connection: DuckDBPyConnection, study: str, windows: range, eps: float) -> None:
    conditions = {
        "study": f"study = {duckdb.ConstantExpression(study)}",
        "window_id": f"window_id between {windows[0]} and {windows[-1]}",
        "model_id": "model_id in (select model_id from span.raw.models)",
        "explanation_id": "explanation_id in (select explanation_id from span.raw.explanations)",
    }
    tables = connection.execute(
        """select table_name, list(column_name) from duckdb_columns()
        where database_name = 'warehouse' and schema_name = 'raw' group by table_name
        order by table_name != 'models', table_name != 'explanations'"""
    ).fetchall()
    for table, columns in tables:
        kept = [conditions[c] for c in columns if c in conditions and c != OWN_IDS.get(table)]
        shown = f"* replace ([{float(eps)!r}::double] as eps)" if table == "studies" else "*"
        name = '"' + table.replace('"', '""') + '"'
        connection.execute(
            f"create view raw.{name} as select {shown} from warehouse.raw.{name} "
            f"where {' and '.join(kept) or 'true'}"
        )


def _build(connection: DuckDBPyConnection, models: Models, names: Sequence[str]) -> None:
    built = {"sentences"}

    def ref(name: str) -> str:
        if name not in built:
            sql = models.render(name, ref)
            kind = "view" if name in models.kinds else "table"
            connection.execute(f"create {kind} {models.relation(name)} as {sql}")
            built.add(name)
        return models.relation(name)

    for name in names:
        ref(name)
