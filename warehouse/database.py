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
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import duckdb
from duckdb import DuckDBPyConnection

from rashomon_lab import dbt_project
from rashomon_lab.warehouse.errors import RequestError, WarehouseError, first_line

FORMAT = 1
LOCK_WAIT_SECONDS = 5.0
PROJECT = Path(dbt_project.__file__).resolve().parent


@contextmanager
def reading(path: Path) -> Iterator[DuckDBPyConnection]:
    with _session(":memory:") as connection:
        _attach(connection, path, "read_only")
        _check_format(connection, path)
        yield connection


@contextmanager
def writing(path: Path, instance: str = ":memory:") -> Iterator[DuckDBPyConnection]:
    """Hold the write lock. Other connections of this process can join a named `instance`."""
    # Opening for writing can itself change a file, so a stranger's is turned away before that.
    with reading(path):
        pass
    with _session(instance) as connection:
        _attach(connection, path, "read_write")
        # With the default, DuckDB keeps most of a large machine's memory as a cache. Each thread
        # needs its share of the limit.
        connection.execute("set memory_limit = '2GB'")
        connection.execute("set threads = least(current_setting('threads'), 8)")
        try:
            yield connection
        except (duckdb.OperationalError, duckdb.FatalException) as error:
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
                new.begin()
                new.execute(Path(__file__).with_name("schema.sql").read_text("utf-8"))
                new.execute("insert into raw.meta values (?, 'stale', [])", [FORMAT])
                new.commit()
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


def mark_stale(connection: DuckDBPyConnection) -> None:
    """Record which models are ours too, so that dbt's hooks can tell them from a user's."""
    layers = ("staging", "intermediate", "marts")
    models = sorted(name for layer in layers for name in model_names(layer))
    connection.execute("update raw.meta set marts = 'stale', dbt_models = ?", [models])


def model_names(layer: str) -> set[str]:
    return {file.stem for file in (PROJECT / layer).rglob("*.sql")}


def require_fresh(connection: DuckDBPyConnection, path: Path) -> None:
    [(state,)] = connection.execute("select marts from raw.meta").fetchall()
    if state != "fresh":
        why = "are older than its data" if state == "stale" else "were only partly rebuilt"
        raise WarehouseError(f"The marts of {path} {why}. Run `rashomon refresh`.")


@contextmanager
def _session(instance: str) -> Iterator[DuckDBPyConnection]:
    with duckdb.connect(instance) as connection:
        connection.execute("set autoinstall_known_extensions = false")
        connection.execute("set python_enable_replacements = false")
        # In a notebook without ipywidgets the bar is off, and even turning it off is an error.
        if connection.execute("select current_setting('enable_progress_bar')").fetchall()[0][0]:
            connection.execute("set enable_progress_bar = false")
        spill_to(connection, Path(tempfile.gettempdir(), f"rashomon-{uuid4().hex}"))
        yield connection


def spill_to(connection: DuckDBPyConnection, folder: Path) -> None:
    """DuckDB makes the folder when it runs short of memory, and removes it on closing."""
    connection.execute(f"set temp_directory = {_literal(folder)}")


def _literal(path: Path) -> str:
    """ATTACH takes no parameters."""
    return str(duckdb.ConstantExpression(str(path.resolve())))


def _attach(connection: DuckDBPyConnection, path: Path, mode: str) -> None:
    if not path.is_file():
        raise RequestError(f"There is no warehouse at {path}. Make one with `rashomon run`.")
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute(f"attach {_literal(path)} as warehouse (type duckdb, {mode})")
            break
        except duckdb.Error as error:
            holder = _holder(str(error))
            if holder is None:
                raise _unreadable(path, error) from error
            if time.monotonic() >= deadline:
                raise WarehouseError(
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
        return _not_ours(path)
    return WarehouseError(f"Could not open {path}: {first_line(error)}")


def _not_ours(path: Path) -> RequestError:
    return RequestError(
        f"{path} is not a Rashomon Lab warehouse, and was left as it is. Choose another --out."
    )


def _check_format(connection: DuckDBPyConnection, path: Path) -> None:
    try:
        [(version,)] = connection.execute("select format_version from raw.meta").fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, ValueError):
        raise _not_ours(path) from None
    if version > FORMAT:
        raise RequestError(
            f"{path} has format {version}, and this Rashomon Lab reads up to {FORMAT}: upgrade it."
        )
