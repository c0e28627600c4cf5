"""The raw schema, as migrations that are applied in order. A new file goes through all."""

from pathlib import Path

from duckdb import DuckDBPyConnection

MIGRATIONS = {
    int(file.name.partition("_")[0]): file
    for file in Path(__file__).with_name("migrations").glob("*.sql")
}
"""By the format version that each leads to."""
FORMAT = max(MIGRATIONS)


def migrate(connection: DuckDBPyConnection, version: int) -> None:
    """From that version to the latest, in one transaction: a kill leaves the file as it was."""
    connection.begin()
    for number in range(version + 1, FORMAT + 1):
        connection.execute(MIGRATIONS[number].read_text("utf-8"))
    # A new row, since DuckDB cannot update a table in the transaction that alters it.
    connection.execute(
        """create or replace table raw.meta as
        select * replace (?::integer as format_version, 'stale' as marts) from raw.meta""",
        [FORMAT],
    )
    connection.commit()
