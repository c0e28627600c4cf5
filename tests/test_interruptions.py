"""Whatever stops a run, the same command finishes it, and no finished fit is trained again."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

import pytest

from tests.product import (
    assert_same_marts,
    finished_fits,
    logged,
    marked_processes,
    rashomon,
    start,
    wait_until,
)

KILLS = int(os.environ.get("RASHOMON_TEST_KILLS", 3))
# A line of the log, how often it must have come, and the longest wait after that.
STAGES = [
    ("Fitted", 1, 0.8),
    ("Fitted", 4, 0.6),  # Loading.
    ("Loaded", 1, 7.0),  # dbt, and then the page.
    ("to do", 1, 2.0),
]


@pytest.mark.parametrize("moment", range(KILLS))
def test_a_killed_run_resumes_to_the_marts_of_an_unbroken_one(moment, small_run, out, unbroken):
    line, count, longest = STAGES[moment % len(STAGES)]
    process = start(*small_run, mark=out)
    wait_until(lambda: logged(out, line) >= count)
    time.sleep(random.Random(moment).uniform(0, longest))
    process.kill()
    process.communicate()
    wait_until(lambda: not marked_processes(out), 20)
    before = finished_fits(out)

    answer = start("sql", "select count(*) from marts.verdicts", "--out", out)
    answer.communicate()
    if answer.returncode == 0:
        assert_same_marts(out, unbroken)  # Only whole marts may answer.

    rashomon(*small_run)
    assert finished_fits(out).items() >= before.items()
    assert_same_marts(out, unbroken)
    assert not list(out.glob(".rashomon/scratch/*"))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 3), (signal.SIGKILL, -9)])
def test_no_worker_outlives_a_stopped_run(number, status, small_run, out):
    process = start(*small_run, "--jobs", 2, "--seeds", 50, mark=out)
    wait_until(lambda: finished_fits(out))
    assert len(marked_processes(out)) > 1 or os.cpu_count() == 1
    process.send_signal(number)
    _, stderr = process.communicate(timeout=60)
    assert process.returncode == status
    assert "Traceback" not in stderr
    wait_until(lambda: not marked_processes(out), 20)


def test_two_jobs_give_the_same_marts_also_when_a_worker_dies(small_run, out, unbroken):
    process = start(*small_run, "--jobs", 2, mark=out)
    wait_until(lambda: finished_fits(out))
    workers = [p for p in marked_processes(out) if "popen_loky" in " ".join(p.cmdline())]
    if not workers:
        process.kill()
        pytest.skip("this machine allows one job at a time")
    workers[0].kill()
    _, stderr = process.communicate(timeout=300)
    assert process.returncode == 0, stderr
    assert_same_marts(out, unbroken)
    wait_until(lambda: not marked_processes(out), 20)


def test_a_failed_write_leaves_no_half_result(small_run, out):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    assert "Could not finish" in rashomon(*small_run, status=3, preexec_fn=fill_disk).stderr
    assert not list(out.glob("results/**/*.parquet"))
    assert rashomon("status", "--out", out).stdout.split()[-4:] == ["0", "0", "4", "0"]


def test_only_the_fit_with_a_truncated_file_is_trained_again(small_run, done, unbroken):
    (done / "warehouse.duckdb").unlink()
    before = finished_fits(done)
    damaged = min(before)
    os.truncate(damaged.with_name("shap_values.parquet"), 1000)
    rashomon(*small_run)
    assert {fit for fit, _ in before.items() - finished_fits(done).items()} == {damaged}
    assert_same_marts(done, unbroken)


def test_a_notebook_that_holds_the_warehouse_costs_no_fit(small_run, done):
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", hold, done / "warehouse.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as notebook:
        notebook.stdout.readline()
        message = rashomon(*small_run, "--seeds", 3, status=3).stderr
        notebook.communicate(b"\n")
    assert f"PID {notebook.pid}" in message
    assert "rashomon run" in message
    saved = finished_fits(done)
    assert len(saved) == 6

    rashomon(*small_run, "--seeds", 3)
    assert finished_fits(done) == saved
    count = rashomon("sql", "select count(*) from marts.fits", "--format", "csv", "--out", done)
    assert count.stdout.split()[-1] == "6"


def test_a_second_run_on_the_same_folder_is_turned_away(small_run, out):
    first = start(*small_run, "--seeds", 500)
    try:
        wait_until(lambda: logged(out, "to do"))
        assert "Another rashomon command" in rashomon(*small_run, status=3).stderr
        assert first.poll() is None
    finally:
        first.kill()
        first.communicate()


def test_the_old_study_stays_until_its_replacement_is_whole(small_run, done, unbroken):
    before = finished_fits(done)
    process = start(*small_run, "--lags", 3, "--seeds", 500, "--replace")
    wait_until(lambda: len(finished_fits(done)) > len(before))
    process.kill()
    process.communicate()
    assert finished_fits(done).items() > before.items()
    assert_same_marts(done, unbroken)
