"""Nothing is lost: no file of the user's, and none of ours before its replacement is whole."""

import json
import os

import duckdb
import pytest

import rashomon_lab
from rashomon_lab.output import Output
from rashomon_lab.study.inventory import status
from rashomon_lab.study.store import drop_study
from rashomon_lab.warehouse import database
from tests.product import assert_same_marts, finished_fits, rashomon


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("command", [["refresh"], ["report"], ["drop", "sales"], ["dbt", "run"]])
def test_a_folder_with_a_strangers_warehouse_is_left_just_as_it_is(command, out):
    out.mkdir()
    duckdb.connect(out / "warehouse.duckdb").execute("create table mine as select 1").close()
    (out / "report.html").write_text("mine")
    before = contents(out)
    assert "not a Rashomon Lab" in rashomon(*command, "--out", out, status=2).stderr
    assert contents(out) == before


def test_a_strangers_report_is_kept_even_beside_our_warehouse(small_run, done):
    (done / "report.html").write_text("<!doctype html><title>Mine</title>")
    for command in (small_run, ["refresh", "--out", done], ["report", "--out", done]):
        assert "report.html" in rashomon(*command, status=2).stderr
    assert (done / "report.html").read_text() == "<!doctype html><title>Mine</title>"


def test_a_strangers_log_is_not_written_to(done):
    (done / "run.log").write_text("2024-01-01 10:00:00,000 my own job\n")
    with pytest.raises(ZeroDivisionError), Output(done).exclusive():
        raise ZeroDivisionError
    assert (done / "run.log").read_text() == "2024-01-01 10:00:00,000 my own job\n"
    assert "ZeroDivisionError" in Output(done).log.read_text()


def test_a_refresh_that_fails_keeps_the_report(done, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    lab, before = rashomon_lab.open(done), (done / "report.html").read_bytes()
    with duckdb.connect(done / "warehouse.duckdb"), pytest.raises(RuntimeError, match="held open"):
        lab.refresh()
    assert (done / "report.html").read_bytes() == before


def test_the_advice_for_a_truncated_warehouse_works(small_run, done, unbroken):
    os.truncate(done / "warehouse.duckdb", 100_000)
    before = finished_fits(done)
    for command in (small_run, ["status", "--out", done]):
        assert "damaged. Move the file away" in rashomon(*command, status=3).stderr
    (done / "warehouse.duckdb").rename(done / "damaged.duckdb")
    rashomon(*small_run)
    assert finished_fits(done) == before
    assert_same_marts(done, unbroken)


@pytest.mark.parametrize("command", [["sql", "select sum(value) from shap_values"], ["refresh"]])
def test_corrupt_blocks_get_the_same_advice(command, done):
    with duckdb.connect(done / "warehouse.duckdb", read_only=True) as warehouse:
        blocks = warehouse.sql("select block_id from pragma_storage_info('raw.shap_values')")
        [(block,)] = blocks.max("block_id").fetchall()
    with (done / "warehouse.duckdb").open("r+b") as file:
        file.seek(3 * 4096 + block * 2**18 + 100)
        file.write(b"damage" * 100)
    assert "damaged. Move the file away" in rashomon(*command, "--out", done, status=3).stderr


@pytest.mark.parametrize(
    "text", ["[]", "7", '{"format": "one"}', '{"format": 1, "crc32": 3}', "\0"]
)
def test_records_that_are_not_ours_are_passed_over_and_kept(text, done):
    (done / "warehouse.duckdb").unlink()
    min(finished_fits(done)).write_text(text)
    theirs = done / "results" / "my" / "own" / "plan.json"
    theirs.parent.mkdir(parents=True)
    theirs.write_text(text)
    [found] = status(Output(done))
    assert (found.waiting, found.missing) == (3, 1)
    drop_study(Output(done), "sales")
    assert theirs.read_text() == text


def test_a_plan_of_a_billion_seeds_can_be_counted_and_dropped(done):
    (done / "warehouse.duckdb").unlink()
    [plan] = done.glob("results/*/*/plan.json")
    plan.write_text(json.dumps(json.loads(plan.read_text()) | {"seeds": 10**9}))
    assert status(Output(done))[0].missing == 2 * 10**9 - 4
    drop_study(Output(done), "sales")
    assert not finished_fits(done)
