"""Running the dbt project on a warehouse, in this process."""

import gc
import hashlib
import os
import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from rashomon_lab.dbt_project.definitions import PROJECT, project_digest, project_files
from rashomon_lab.warehouse.database import mark_stale, require_fresh, spill_to, writing
from rashomon_lab.warehouse.errors import (
    RequestError,
    WarehouseError,
    first_line,
    refuse_if_damaged,
)

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult
    from duckdb import DuckDBPyConnection

# As in profile/profiles.yml.
_INSTANCE = ":memory:rashomon"
# As in macros/freshness.sql.
_UNSIGNED = "= project_digest"
_ONE_AT_A_TIME = threading.RLock()

_QUIET = ("--log-level", "none", "--log-level-file", "info", "--no-use-colors", "--no-write-json")
_BUILD = (
    *("build", "--select", "resource_type:seed", "resource_type:model", "tag:guard"),
    *("--indirect-selection", "empty"),
    *_QUIET,
)
_PARSED: dict[Path, Any] = {}
"""By work folder: a manifest that waits for its one build."""


def parse_ahead(work_dir: Path) -> None:
    """For the next `refresh` in this folder. A fault is left for that to find."""
    with _ONE_AT_A_TIME, suppress(OSError), _shared_parse(work_dir):
        if (result := _invoke(["parse", *_QUIET], work_dir)).success:
            _PARSED.clear()
            _PARSED[work_dir] = result.result


def refresh(path: Path, work_dir: Path, variables: str | None = None) -> None:
    """Rebuild every mart. `variables` is YAML that overrides the project's vars for this build."""
    with _uncollected(), _held(path, work_dir) as connection:
        mark_stale(connection)
        parsed = _PARSED.pop(work_dir, None)
        with _shared_parse(work_dir):
            if variables:
                result = _invoke([*_BUILD, "--vars", variables], work_dir)
            else:
                result = _invoke(_BUILD, work_dir, parsed)
        if result.exception and not isinstance(result.exception, Exception):  # Such as Ctrl-C.
            raise result.exception
        if not result.success:
            refuse_if_damaged(path, _failure(result))
            raise WarehouseError(
                f"dbt could not build the marts: {_failure(result)} "
                f"See {work_dir / 'logs' / 'dbt.log'}, then run `rashomon refresh`."
            )
        require_fresh(connection, path)


def passthrough(path: Path, work_dir: Path, args: Sequence[str]) -> int:
    """Run any dbt command, and return the exit status that dbt would."""
    if {"--version", "-V", "-v"} & set(args):
        # dbt's own answer asks PyPI for the latest release.
        print(f"dbt-core {version('dbt-core')}\ndbt-duckdb {version('dbt-duckdb')}")
        return 0
    if list(args[:1]) == ["clean"] and not {"--help", "-h", "--project-dir"} & set(args):
        # dbt cleans only inside the project, and this one's files lie in the output folder.
        shutil.rmtree(work_dir / "target", ignore_errors=True)
        return 0
    with ExitStack() as stack:
        # Serving the docs lasts until Ctrl-C, and needs no database.
        if not ({"docs", "serve"} <= set(args) or {"--help", "-h"} & set(args)):
            stack.enter_context(_held(path, work_dir))
        result = _invoke(args or ["--help"], work_dir)
    if result.exception is not None:
        print(result.exception, file=sys.stderr)
        return 2
    return 0 if result.success else 1


def copy_project(folder: Path) -> None:
    """Write the dbt project to a new or empty folder, for a user to add models to."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RequestError(f"{folder} is in use. Name a new or empty folder.")
    for source in project_files(PROJECT):
        copy = folder / source.relative_to(PROJECT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # The copy signs what it builds, so that a later version knows those marts for old ones.
        signed = source.read_text("utf-8").replace(_UNSIGNED, f"= '{project_digest(PROJECT)}'")
        copy.write_text(signed, "utf-8")


@contextmanager
def _uncollected() -> Iterator[None]:
    """dbt makes millions of objects, and looking them over would take a fifth of a build."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def _held(path: Path, work_dir: Path) -> Iterator["DuckDBPyConnection"]:
    with _ONE_AT_A_TIME, writing(path, _INSTANCE) as connection:
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager

        work_dir.mkdir(parents=True, exist_ok=True)
        spill_to(connection, work_dir / "spill")
        connection.execute("set preserve_insertion_order = false")
        try:
            yield connection
        finally:
            # dbt may leave its connection open, and with it the lock.
            if DuckDBConnectionManager._ENV is not None:
                DuckDBConnectionManager._ENV.close()
            DuckDBConnectionManager.close_all_connections()


def _invoke(args: Sequence[str], work_dir: Path, manifest: Any = None) -> "dbtRunnerResult":
    from dbt.cli.main import dbtRunner
    from dbt_common.events.event_manager_client import cleanup_event_logger

    # As variables, these reach only the commands that take them, and yield to a user's options.
    settings = {
        "DBT_PROJECT_DIR": str(PROJECT),
        "DBT_PROFILES_DIR": str(Path(__file__).with_name("profile")),
        "DBT_PROFILE": "in_process",
        "DBT_TARGET_PATH": str(work_dir.absolute() / "target"),
        "DBT_LOG_PATH": str(work_dir.absolute() / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
    # A user's settings for their other dbt projects must not steer this one.
    theirs = {
        name: os.environ.pop(name)
        for name in list(os.environ)
        if name.startswith("DBT_") and not name.startswith("DBT_ENV_")
    }
    os.environ.update(settings)
    try:
        return dbtRunner(manifest).invoke(list(args))
    finally:
        cleanup_event_logger()
        for name in settings:
            del os.environ[name]
        os.environ.update(theirs)


@contextmanager
def _shared_parse(work_dir: Path) -> Iterator[None]:
    """Start a new folder from the user's latest parse. dbt itself checks what of it still holds."""
    parse = work_dir / "target" / "partial_parse.msgpack"
    key = hashlib.sha256(os.fsencode(PROJECT)).hexdigest()[:12]
    cached = platformdirs.user_cache_path("rashomon-lab") / f"dbt-parse-{key}.msgpack"
    is_new = not parse.exists()
    if is_new:
        _copy_if_possible(cached, parse)
    yield
    if is_new:
        _copy_if_possible(parse, cached)


def _copy_if_possible(source: Path, destination: Path) -> None:
    draft = destination.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, draft)
        draft.replace(destination)


def _failure(result: "dbtRunnerResult") -> str:
    if result.exception is not None:
        return first_line(result.exception)
    failed = [
        run for run in getattr(result.result, "results", []) if run.status in ("error", "fail")
    ]
    return " ".join(f"{run.node.name}: {first_line(run.message)}" for run in failed[:1])
