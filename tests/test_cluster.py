import subprocess
import sys

import pytest
from distributed import Client

from rashomon_lab.training import executors
from tests.product import assert_same_marts, finished_fits, rashomon, start, wait_until


@pytest.fixture
def cluster(tmp_path):
    """A client, and the processes of a scheduler and two workers, each in a folder of its own."""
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
            yield client, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_marts_of_a_local_run(
    cluster, small_run, out, unbroken
):
    client, (_, worker, _) = cluster
    process = start(*small_run, "--scheduler", client.scheduler.address)
    wait_until(lambda: all(client.processing().values()))
    worker.kill()
    _, stderr = process.communicate(timeout=300)
    assert process.returncode == 0, stderr
    assert_same_marts(out, unbroken)


def test_a_lost_scheduler_ends_the_run_with_advice_and_keeps_finished_fits(cluster, small_run, out):
    client, (scheduler, *_) = cluster
    address = client.scheduler.address
    client.close()
    process = start(*small_run, "--seeds", 50, "--scheduler", address)
    wait_until(lambda: finished_fits(out))
    saved = finished_fits(out)
    scheduler.kill()
    _, stderr = process.communicate(timeout=120)
    assert process.returncode == 3, stderr
    assert f"The Dask scheduler at {address} was lost" in stderr
    assert saved.items() <= finished_fits(out).items()


def test_a_scheduler_lost_while_a_result_is_on_its_way_does_not_hang_the_run(cluster, monkeypatch):
    client, (scheduler, *_) = cluster
    address = client.scheduler.address
    client.close()

    async def lose_the_result(*_):
        scheduler.kill()
        raise OSError("Stream is closed")

    monkeypatch.setattr(executors, "run_job", abs)
    monkeypatch.setattr(Client, "_gather", lose_the_result)
    with pytest.raises(RuntimeError, match="was lost"), executors.dask_workers(address) as workers:
        list(executors.run_jobs([1], workers))


def test_an_address_that_is_none_is_bad_usage(small_run):
    assert "No Dask scheduler" in rashomon(*small_run, "--scheduler", "what://", status=2).stderr
