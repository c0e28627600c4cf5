"""Reading the warehouse."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from rashomon_lab.warehouse.database import reading, require_fresh
from rashomon_lab.warehouse.errors import (
    RequestError,
    WarehouseError,
    first_line,
    refuse_if_damaged,
)

if TYPE_CHECKING:
    import pandas as pd

_QUERY_STARTS = ("pivot", "with", "select", "from")


@contextmanager
def connect(path: Path, need_marts: bool = True) -> Iterator[DuckDBPyConnection]:
    """A read-only connection for our own SQL. A user's goes through `cursor` or `query`."""
    with reading(path) as connection:
        if need_marts:
            require_fresh(connection, path)
        connection.execute("set enable_external_access = false")
        yield connection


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
            refuse_if_damaged(path, error)
            raise RequestError(first_line(error)) from None


def _require_reading(connection: DuckDBPyConnection, sql: str) -> None:
    """A read-only database still allows COPY over its own file, or attaching it again to write."""
    statements = connection.extract_statements(sql)
    if not statements:
        raise RequestError("The query is empty. Try: select * from marts.verdicts")
    for statement in statements:
        text = statement.query.encode()
        starts = [start for start, _ in duckdb.tokenize(statement.query)]
        # Comments are no tokens, so they hide nothing.
        words = [(_first_word(text[start:]), start) for start in starts]
        first = next((word for word, _ in words if word), "")
        if first == "explain":  # EXPLAIN ANALYZE runs its statement.
            _require_reading(connection, text[_after_options(words, text) :].decode())
        # Any statement with a PIVOT in it has the type MULTI.
        elif statement.type == StatementType.MULTI and first in _QUERY_STARTS:
            continue
        elif statement.type != StatementType.SELECT:
            raise RequestError("Queries are read-only: use SELECT, DESCRIBE, SUMMARIZE or EXPLAIN.")


def _first_word(text: bytes) -> str:
    return re.match(rb"\w*", text)[0].decode().lower()  # type: ignore[index]


def _after_options(words: list[tuple[str, int]], text: bytes) -> int:
    """Where the statement begins in EXPLAIN [ANALYZE] [(options)] statement."""
    rest = words[2:] if words[1][0] in ("analyze", "analyse") else words[1:]
    if text[rest[0][1] :].startswith(b"(") and rest[1][0] in ("format", "analyze", "analyse"):
        closing = next(n for n, (_, start) in enumerate(rest) if text[start:].startswith(b")"))
        rest = rest[closing + 1 :]
    return rest[0][1]


def records(
    connection: DuckDBPyConnection, sql: str, parameters: Sequence[Any]
) -> list[dict[str, Any]]:
    cursor = connection.execute(sql, parameters)
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]
