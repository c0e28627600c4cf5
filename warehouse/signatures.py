"""The claims that users have signed, and the record of their checks. Neither is ever deleted."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from rashomon_lab.warehouse.database import writing
from rashomon_lab.warehouse.errors import RequestError
from rashomon_lab.warehouse.query import records


def watched(connection: DuckDBPyConnection, study: str | None = None) -> list[dict[str, Any]]:
    """The claims that are not withdrawn, each with the last window that it was checked on."""
    return records(
        connection,
        """select study, name, claim, signed_at, max(window_id) as last_window_id
        from raw.signed_claims inner join raw.claim_checks using (study, name, signed_at)
        where withdrawn_at is null and study = coalesce(?, study) group by all order by all""",
        [study],
    )


def require_unsigned(connection: DuckDBPyConnection, study: str) -> None:
    if names := [each["name"] for each in watched(connection, study)]:
        raise RequestError(
            f'The study "{study}" has signed claims that rest on it: {", ".join(names)}. '
            "Withdraw each with `rashomon withdraw NAME`, or use another --study."
        )


def store(path: Path, **rows_by_table: list[Mapping[str, Any]]) -> None:
    """The marts show these rows through a view, and so stay fresh."""
    with writing(path) as connection:
        connection.begin()
        for table, rows in rows_by_table.items():
            for row in rows:
                values = ", ".join(f"${name} as {name}" for name in row)
                connection.execute(f"insert into raw.{table} by name select {values}", row)
        connection.commit()


def withdraw(path: Path, claim: Mapping[str, Any], moment: Any) -> None:
    with writing(path) as connection:
        connection.execute(
            """update raw.signed_claims set withdrawn_at = ?
            where study = ? and name = ? and withdrawn_at is null""",
            [moment, claim["study"], claim["name"]],
        )
