"""Reading the warehouse."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from rashomon_lab.warehouse.database import model_names, reading, require_fresh
from rashomon_lab.warehouse.errors import RequestError, WarehouseError, first_line

if TYPE_CHECKING:
    import pandas as pd

_EXPLAIN = re.compile(r"\s*explain\s+(analyze\s)?", re.IGNORECASE)
_QUERY = re.compile(r"(\s|\(|--.*\n)*(pivot|with|select|from)\b", re.IGNORECASE)


@contextmanager
def connect(path: Path, need_marts: bool = True) -> Iterator[DuckDBPyConnection]:
    """A read-only connection for our own SQL. A user's goes through `cursor` or `query`."""
    with reading(path) as connection:
        if need_marts:
            require_fresh(connection, path)
        connection.execute("set enable_external_access = false")
        yield connection


def has_every_mart(connection: DuckDBPyConnection) -> bool:
    """False for a warehouse that was last built before some mart existed."""
    built = connection.execute("select table_name from information_schema.tables").fetchall()
    return model_names("marts") <= {name for (name,) in built}


def query(path: Path, sql: str, parameters: Sequence[Any] = ()) -> "pd.DataFrame":
    with cursor(path, sql, parameters) as result:
        return result.df()


@contextmanager
def cursor(path: Path, sql: str, parameters: Sequence[Any] = ()) -> Iterator[DuckDBPyConnection]:
    """Run a user's SQL, with `?` for each parameter, and yield the result to fetch from."""
    with connect(path) as connection:
        try:
            connection.execute("set search_path = 'warehouse.main,warehouse.marts'")
            _require_reading(connection, sql)
            yield connection.execute(sql, parameters)
        except duckdb.OutOfMemoryException as error:
            raise WarehouseError(first_line(error)) from None
        except duckdb.Error as error:
            raise RequestError(first_line(error)) from None


def _require_reading(connection: DuckDBPyConnection, sql: str) -> None:
    """A read-only database still allows COPY over its own file, or attaching it again to write."""
    statements = connection.extract_statements(sql)
    if not statements:
        raise RequestError("The query is empty. Try: select * from marts.verdicts")
    for statement in statements:
        # EXPLAIN ANALYZE runs its statement.
        if explain := _EXPLAIN.match(statement.query):
            _require_reading(connection, statement.query[explain.end() :])
        # Any statement with a PIVOT in it has the type MULTI.
        elif statement.type == StatementType.MULTI and _QUERY.match(statement.query):
            continue
        elif statement.type != StatementType.SELECT:
            raise RequestError("Queries are read-only: use SELECT, DESCRIBE, SUMMARIZE or EXPLAIN.")
