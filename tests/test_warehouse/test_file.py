import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import duckdb
import pytest

from rashomon_lab.warehouse import database
from rashomon_lab.warehouse.errors import RequestError, WarehouseError
from rashomon_lab.warehouse.load import load
from tests.test_warehouse.small_study import rows, small_study, stored_values

HOLD = "import duckdb, sys; c = duckdb.connect(sys.argv[1], True); print(flush=True); input()"


@contextmanager
def held_by_another_process(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", HOLD, path], **pipes) as holder:
        holder.stdout.readline()
        yield holder


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.1)


def test_the_file_keeps_the_storage_version_of_duckdb_1_4(path):
    load(path, [small_study("t")])
    [(tags,)] = rows(path, "select tags from duckdb_databases() where database_name = 'warehouse'")
    assert tags["storage_version"].startswith("v1.4.0")


@pytest.mark.parametrize("name", ["raw.duckdb", "memory", "it's {{ a }}.b?c=1 温度.csv"])
def test_the_file_works_alone_under_any_name(path, name):
    moved = path.rename(path.with_name(name))
    load(moved, [small_study("t")])
    assert len(stored_values(moved)) == 4
    assert list(path.parent.iterdir()) == [moved]


def test_a_newer_format_is_refused(path):
    with duckdb.connect(path) as connection:
        connection.execute("update raw.meta set format_version = 99")
    for action in (lambda: load(path, [small_study()]), lambda: stored_values(path)):
        with pytest.raises(RequestError, match=r"format 99.*upgrade"):
            action()


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", None], ids=["empty", "text", "duckdb"])
def test_a_file_that_is_not_ours_is_left_alone(tmp_path, content):
    path = tmp_path / "theirs.duckdb"
    if content is None:
        duckdb.connect(path).execute("create table sales as select 1").close()
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(RequestError, match="not a Rashomon Lab warehouse"):
        load(path, [small_study()])
    assert path.read_bytes() == before


def test_a_kill_while_creating_leaves_no_warehouse_and_the_next_load_tidies_up(tmp_path):
    path = tmp_path / "w.duckdb"
    script = """import os, pathlib, sys
from rashomon_lab.warehouse.database import creating
with creating(pathlib.Path(sys.argv[1])): os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert not path.exists()
    load(path, [small_study()])
    assert list(tmp_path.iterdir()) == [path]


def test_a_holder_in_another_process_is_named(path, impatient):
    with held_by_another_process(path) as holder:
        with pytest.raises(WarehouseError, match=rf"python.*PID {holder.pid}\b"):
            load(path, [small_study("t")])
        assert len(stored_values(path)) == 2


@pytest.mark.parametrize("read_only", [True, False])
def test_a_holder_in_this_process_is_named(path, impatient, read_only):
    with (
        duckdb.connect(path, read_only),
        pytest.raises(WarehouseError, match=rf"this process.*PID {os.getpid()}\b"),
    ):
        load(path, [small_study("t")])


def test_a_lock_that_is_soon_freed_is_waited_for(path):
    threading.Timer(0.3, duckdb.connect(path).close).start()
    load(path, [small_study("t")])
    assert len(stored_values(path)) == 4
