import subprocess
import sys

import pytest
from distributed import Client

from tests.product import assert_same_marts, rashomon, start, wait_until


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and two workers, each in a folder of its own."""
    dask, saved = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    common += ["--scheduler-file", saved]
    processes = [subprocess.Popen([*dask, "scheduler", "--port", "0", *common])]
    try:
        for name in ("a", "b"):
            (tmp_path / name).mkdir()
            worker = [*dask, "worker", "--nthreads", "1", "--no-nanny", *common]
            processes.append(subprocess.Popen(worker, cwd=tmp_path / name))
        with Client(scheduler_file=str(saved), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_marts_of_a_local_run(
    cluster, small_run, out, unbroken
):
    client, workers = cluster
    process = start(*small_run, "--scheduler", client.scheduler.address)
    wait_until(lambda: all(client.processing().values()))
    workers[0].kill()
    _, stderr = process.communicate(timeout=300)
    assert process.returncode == 0, stderr
    assert_same_marts(out, unbroken)


def test_an_address_that_is_none_is_bad_usage(small_run):
    assert "No Dask scheduler" in rashomon(*small_run, "--scheduler", "what://", status=2).stderr
