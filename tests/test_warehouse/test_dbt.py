import os
import subprocess
import sys
from pathlib import Path

import pytest

from rashomon_lab.warehouse.dbt import copy_project, passthrough, refresh
from rashomon_lab.warehouse.errors import RequestError, WarehouseError
from rashomon_lab.warehouse.load import choose, drop, load
from rashomon_lab.warehouse.query import query
from tests.test_warehouse.small_study import rows, small_study

pytestmark = pytest.mark.usefixtures("project")


def state(path):
    return rows(path, "select marts from raw.meta")[0][0]


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work {{ it's }}"


def test_refresh_builds_quietly_and_leaves_no_trace(path, work, project, capfd, monkeypatch):
    monkeypatch.setenv("DBT_TARGET", "of_another_project")
    moved = path.rename(path.with_name("raw.db"))
    files, environment = set(project.rglob("*")), dict(os.environ)
    refresh(moved, work)
    assert query(moved, "from total").total.tolist() == [3.0]
    assert capfd.readouterr() == ("", "")
    assert (set(project.rglob("*")), dict(os.environ)) == (files, environment)
    write = "import duckdb, sys; duckdb.connect(sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", write, moved]).returncode == 0


def test_a_second_folder_reuses_the_first_parse(path, work, tmp_path):
    refresh(path, work)
    refresh(path.rename(path.with_name("other.duckdb")), tmp_path / "second")
    assert "full parse" not in (tmp_path / "second/logs/dbt.log").read_text()
    assert "Unable to do partial" not in (tmp_path / "second/logs/dbt.log").read_text()


def test_every_change_makes_the_marts_stale(path, work):
    changes = [
        lambda: load(path, [small_study("t")]),
        lambda: choose(path, eps=[0.1]),
        lambda: drop(path, "t"),
    ]
    for change in changes:
        refresh(path, work)
        change()
        with pytest.raises(WarehouseError, match="rashomon refresh"):
            query(path, "from total")


@pytest.mark.parametrize(("value", "culprit"), [(-5.0, "root: .*range"), (13.0, "lucky")])
def test_a_failed_model_or_guard_leaves_the_marts_unfit(path, work, value, culprit):
    load(path, [small_study(values=(value, 0.0))])
    with pytest.raises(WarehouseError, match=culprit):
        refresh(path, work)
    with pytest.raises(WarehouseError, match="partly rebuilt"):
        query(path, "from total")


def test_only_a_whole_build_makes_the_marts_fresh(path, work):
    steps = [
        (["run"], 0, "fresh"),
        (["test"], 1, "fresh"),
        (["docs", "generate"], 0, "fresh"),
        (["run", "--select", "total"], 0, "building"),
        (["test", "--select", "lucky"], 0, "building"),
        (["run", "--empty"], 0, "building"),
        (["no-such-command"], 2, "building"),
    ]
    assert [(args, passthrough(path, work, args), state(path)) for args, *_ in steps] == steps


def test_a_users_own_models_do_not_count_either_way(path, work, tmp_path):
    copy = tmp_path / "copy"
    copy_project(copy)
    (copy / "marts" / "mine.sql").write_text("select 1 as one")
    mine = ["run", "--project-dir", str(copy), "--select", "mine"]
    assert (passthrough(path, work, mine), state(path)) == (0, "stale")
    refresh(path, work)
    assert (passthrough(path, work, mine), state(path)) == (0, "fresh")
    with pytest.raises(RequestError, match="in use"):
        copy_project(copy)


def test_a_killed_build_leaves_the_marts_unfit(path, work, tmp_path):
    refresh(path, work)
    copy = tmp_path / "copy"
    copy_project(copy)
    (copy / "marts" / "root.sql").unlink()
    (copy / "marts" / "root.py").write_text(
        "def model(dbt, session):\n    import os\n    dbt.ref('total')\n    return os._exit(9)"
    )
    script = """import pathlib, sys
from rashomon_lab.warehouse.dbt import passthrough
passthrough(*map(pathlib.Path, sys.argv[1:3]), ["run", "--project-dir", sys.argv[3]])"""
    assert subprocess.run([sys.executable, "-c", script, path, work, copy]).returncode == 9
    assert state(path) == "building"


def test_the_version_is_answered_without_asking_dbt(path, work, capsys, monkeypatch):
    monkeypatch.delattr("dbt.cli.main.dbtRunner")
    assert passthrough(path, work, ["--version"]) == 0
    assert capsys.readouterr().out.startswith("dbt-core 1.")


def test_plain_dbt_in_a_copy_of_the_project_makes_the_marts_fresh(path, tmp_path):
    copy_project(tmp_path / "copy")
    command = [Path(sys.executable).with_name("dbt"), "build", "--exclude", "always_fails"]
    load(path, [small_study()])
    environment = os.environ | {"RASHOMON_WAREHOUSE": str(path)}
    subprocess.run(command, cwd=tmp_path / "copy", env=environment, check=True)
    assert query(path, "from total").total.tolist() == [3.0]


def test_clean_removes_what_dbt_has_built(path, work):
    refresh(path, work)
    assert (work / "target").exists()
    assert passthrough(path, work, ["clean"]) == 0
    assert not (work / "target").exists()
