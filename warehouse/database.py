"""Opening the file: creation, format, locks.

The file is always attached to an in-memory database under the name `warehouse`. Opened directly it
would be known by its file name, and `raw.duckdb` would make every `raw.` ambiguous.
"""

import glob
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from rashomon_lab.dbt_project.definitions import PROJECT, project_digest
from rashomon_lab.warehouse.errors import (
    REBUILD,
    LockedError,
    RequestError,
    WarehouseError,
    first_line,
    refuse_if_damaged,
)
from rashomon_lab.warehouse.schema import FORMAT, migrate

LOCK_WAIT_SECONDS = 5.0


@contextmanager
def reading(path: Path) -> Iterator[DuckDBPyConnection]:
    """Of any format up to ours. `require_fresh` turns an earlier one away."""
    with _session(":memory:", path) as connection:
        _attach(connection, path, "read_only")
        _format(connection, path)
        yield connection


@contextmanager
def writing(path: Path, instance: str = ":memory:") -> Iterator[DuckDBPyConnection]:
    """Hold the write lock, at the latest format. Other connections can join a named `instance`."""
    # Opening for writing can itself change a file, so a stranger's is turned away before that.
    with reading(path):
        pass
    with _session(instance, path) as connection:
        _attach(connection, path, "read_write")
        # With the default, DuckDB keeps most of a large machine's memory as a cache. Each thread
        # needs its share of the limit.
        connection.execute("set memory_limit = '1500MB'")
        connection.execute("set threads = least(current_setting('threads'), 8)")
        try:
            if (version := _format(connection, path)) < FORMAT:
                migrate(connection, version)
            yield connection
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            refuse_if_damaged(path, error)
            raise WarehouseError(f"Could not write {path}: {first_line(error)}") from error


@contextmanager
def creating(path: Path) -> Iterator[Path]:
    """Yield an empty warehouse to fill. It gets its name only when it is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        prefix = f".{path.name}.draft-"
        for abandoned in path.parent.glob(f"{glob.escape(prefix)}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=prefix) as folder:
            draft = Path(folder, "warehouse.duckdb")
            with duckdb.connect(draft, config={"storage_compatibility_version": "v1.4.0"}) as new:
                migrate(new, 0)
            yield draft
            # A checkpoint that fails on closing is silent, and would leave the data in the log.
            with writing(draft) as filled:
                filled.execute("checkpoint")
            if path.exists():
                raise WarehouseError(f"Another program has just created {path}. Try again.")
            # The log of a deleted warehouse would be replayed into this one.
            Path(f"{path}.wal").unlink(missing_ok=True)
            draft.rename(path)
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise WarehouseError(f"Could not create {path}: {first_line(error)}") from error


def refuse_a_strangers(path: Path) -> None:
    """Turn away a file that is no warehouse, or a damaged one. A lock is for later to report."""
    if path.exists():
        with suppress(LockedError), _session(":memory:", path) as connection:
            _attach(connection, path, "read_only", wait=False)
            _format(connection, path)


def mark_stale(connection: DuckDBPyConnection) -> None:
    """Also record which models are ours, so that dbt's hooks can tell them from a user's own.

    Those that an earlier project built, and this one does not have, are dropped.
    """
    layers = ("staging", "intermediate", "marts")
    models = sorted(file.stem for layer in layers for file in (PROJECT / layer).rglob("*.sql"))
    retired = connection.execute(
        """select table_type, table_schema, table_name from information_schema.tables, raw.meta
        where list_contains(dbt_models, table_name) and not list_contains(?, table_name)
            and list_contains(?, table_schema)""",
        [models, layers],
    )
    for kind, schema, name in retired.fetchall():
        connection.execute(f"drop {kind.removeprefix('BASE ')} {schema}.{name}")
    connection.execute(
        "update raw.meta set marts = 'stale', dbt_models = ?, project_digest = ?",
        [models, project_digest(PROJECT)],
    )


def is_current(connection: DuckDBPyConnection) -> bool:
    """False if it has an earlier format, or marts that another dbt project built."""
    cursor = connection.execute("select * from raw.meta")
    meta = dict(
        zip((column[0] for column in cursor.description), cursor.fetchall()[0], strict=True)
    )
    if meta["format_version"] < FORMAT:
        return False
    return bool(meta["marts"] != "fresh" or meta["project_digest"] == project_digest(PROJECT))


def require_fresh(connection: DuckDBPyConnection, path: Path) -> None:
    [(state,)] = connection.execute("select marts from raw.meta").fetchall()
    if state == "fresh" and is_current(connection):
        return
    why = {
        "stale": "are older than its data",
        "building": "were only partly rebuilt",
        "fresh": "were built by another version",
    }
    raise WarehouseError(f"The marts of {path} {why[state]}. Run `rashomon refresh`.")


@contextmanager
def _session(instance: str, path: Path) -> Iterator[DuckDBPyConnection]:
    with duckdb.connect(instance) as connection:
        connection.execute("set autoinstall_known_extensions = false")
        connection.execute("set python_enable_replacements = false")
        # In a notebook without ipywidgets the bar is off, and even turning it off is an error.
        if connection.execute("select current_setting('enable_progress_bar')").fetchall()[0][0]:
            connection.execute("set enable_progress_bar = false")
        spill_to(connection, Path(tempfile.gettempdir(), f"rashomon-{uuid4().hex}"))
        try:
            yield connection
        except duckdb.Error as error:
            refuse_if_damaged(path, error)
            raise


def spill_to(connection: DuckDBPyConnection, folder: Path) -> None:
    """DuckDB makes the folder when it runs short of memory, and removes it on closing."""
    connection.execute(f"set temp_directory = {_literal(folder)}")


def _literal(path: Path) -> str:
    """ATTACH takes no parameters."""
    return str(duckdb.ConstantExpression(str(path.resolve())))


def _attach(connection: DuckDBPyConnection, path: Path, mode: str, wait: bool = True) -> None:
    if not path.is_file():
        raise RequestError(f"There is no warehouse at {path}. Make one with `rashomon run`.")
    deadline = time.monotonic() + LOCK_WAIT_SECONDS * wait
    while True:
        try:
            connection.execute(f"attach {_literal(path)} as warehouse (type duckdb, {mode})")
            break
        except duckdb.Error as error:
            holder = _holder(str(error))
            if holder is None:
                raise _unreadable(path, error) from error
            if time.monotonic() >= deadline:
                raise LockedError(
                    f"{path} is held open by {holder}. Close that connection and try again."
                ) from None
            time.sleep(0.1)
    connection.execute("use warehouse")


def _holder(message: str) -> str | None:
    if "Unique file handle conflict" in message:
        return f"another connection in this process ({sys.executable}, PID {os.getpid()})"
    if found := re.search(r"(?:lock is held in|already open in)\s+(.*?PID \d+\)?)", message, re.S):
        return found[1]
    return "another program" if "Could not set lock" in message else None


def _unreadable(path: Path, error: duckdb.Error) -> Exception:
    if "not a valid DuckDB database" in str(error):
        return RequestError(f"{_not_ours(path)} If it is a damaged one: {REBUILD}")
    refuse_if_damaged(path, error)
    return WarehouseError(f"Could not open {path}: {first_line(error)}")


def _not_ours(path: Path) -> RequestError:
    return RequestError(
        f"{path} is not a Rashomon Lab warehouse, and was left as it is. Choose another --out."
    )


def _format(connection: DuckDBPyConnection, path: Path) -> int:
    try:
        [(version,)] = connection.execute("select format_version from raw.meta").fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, ValueError):
        raise _not_ours(path) from None
    if version > FORMAT:
        raise RequestError(
            f"{path} has format {version}, and this Rashomon Lab reads up to {FORMAT}: upgrade it."
        )
    return int(version)
