"""Where jobs run: in this process, in local processes or on a Dask cluster."""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import loky

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.engines.candidate import require_extra
from rashomon_lab.training.job import Job, run_job
from rashomon_lab.training.tables import Tables

ATTEMPTS = 3
"""When one local process dies, its neighbours' fits are lost too, so two would be tight."""


@dataclass(frozen=True)
class Workers:
    executor: Callable[[], Executor]
    """Asked before each job, so that a pool that a dead process broke can be replaced."""
    slots: int | None
    """Jobs to hand out at a time, since each holds a window in memory. None for all."""
    cores: int | None
    """For each job."""
    run: Callable[[Job], Any]
    check: Callable[[], None] = lambda: None
    """Raises if the workers are lost. Dask never ends a job whose result was on its way then."""


class _ThisProcess(Executor):
    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future:
        future: Future = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


@contextmanager
def local_workers(processes: int) -> Iterator[Workers]:
    cores = loky.cpu_count() // processes
    if processes == 1:
        yield Workers(_ThisProcess, 1, cores, run_job)
        return

    def pool() -> Executor:
        limit = {"OMP_NUM_THREADS": str(cores)}
        return loky.get_reusable_executor(
            processes, initializer=_end_with_parent, initargs=(os.getpid(),), env=limit
        )

    try:
        yield Workers(pool, processes, cores, _run_to_file)
    finally:
        pool().shutdown(kill_workers=True)  # type: ignore[call-arg]


@contextmanager
def dask_workers(scheduler: str) -> Iterator[Workers]:
    require_extra("dask", "distributed")
    from distributed import Client

    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None

    def check() -> None:
        if client.status != "running":
            raise CancelledError

    def executor() -> Executor:
        check()
        return client.get_executor(pure=False)

    with client:
        try:
            yield Workers(executor, None, None, run_job, check)
        except CancelledError:  # Dask cancels every job when it loses its scheduler.
            raise RuntimeError(
                f"The Dask scheduler at {scheduler} was lost, or it cancelled the fits. Finished "
                "fits are saved. Run the same command again when the scheduler is back, "
                "or without --scheduler."
            ) from None


def run_jobs(jobs: Iterable[Job], workers: Workers) -> Iterator[tuple[Job, Tables | BaseException]]:
    """Each job with its result, or its last error, as they finish."""
    waiting = iter(jobs)
    running: dict[Future, tuple[Job, int]] = {}
    while True:
        for job in islice(waiting, workers.slots and workers.slots - len(running)):
            running[workers.executor().submit(workers.run, job)] = (job, 1)
        if not running:
            return
        while not (done := wait(running, timeout=1, return_when=FIRST_COMPLETED).done):
            workers.check()
        # Results come first, so that they are saved before a lost cluster ends the run.
        for future in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):
            job, attempt = running.pop(future)
            error = future.exception()
            if error and attempt < ATTEMPTS and not isinstance(error, ValueError):
                running[workers.executor().submit(workers.run, job)] = (job, attempt + 1)
            else:
                yield job, error or future.result()


def _run_to_file(job: Job) -> "_ResultFile":
    """A worker that died while it sent a large result would leave the pool waiting for the rest."""
    result = run_job(job)
    path = Path(tempfile.mkdtemp(prefix="rashomon-", dir=job.scratch), "result.pickle")
    path.write_bytes(pickle.dumps(result))
    return _ResultFile(path)


@dataclass(frozen=True)
class _ResultFile:
    """It arrives in the parent as the result that the file holds."""

    path: Path

    def __reduce__(self) -> tuple[Any, ...]:
        return _take_result, (self.path,)


def _take_result(path: Path) -> Any:
    result = pickle.loads(path.read_bytes())
    shutil.rmtree(path.parent)
    return result


def _end_with_parent(parent: int) -> None:
    """Ctrl-C is for the parent, which stops its workers. One that is killed outright cannot."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        # The parent names itself, since it may be gone before this worker has started.
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
