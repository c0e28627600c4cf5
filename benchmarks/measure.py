"""Timing and printing that the benchmarks share."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

DATA = Path(os.environ.get("RASHOMON_DATA", Path(__file__).parents[2] / "shared/data/benchmarks"))
RASHOMON = Path(sys.executable).with_name("rashomon")


def data_file(name: str) -> Path:
    if not (DATA / name).exists():
        sys.exit(f"This benchmark needs {name}: set RASHOMON_DATA to the folder that holds it.")
    return DATA / name


def best_time(call: Callable[[], T], seconds: float = 0.7) -> tuple[float, T]:
    """The shortest of as many runs as start within `seconds`, and the result."""
    times: list[float] = []
    while sum(times) < seconds:
        started = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - started)
    return min(times), result


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float


def cost_of(*command: Any, env: dict[str, str] | None = None, allowed: int = 0) -> Cost:
    """The wall time and peak memory of a command, whose exit status may be up to `allowed`."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | (env or {}),
    )
    errors = process.stderr.read() if process.stderr else b""
    _, status, usage = os.wait4(process.pid, 0)
    if not 0 <= os.waitstatus_to_exitcode(status) <= allowed:
        raise RuntimeError(errors.decode())
    return Cost(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9)


def in_new_process(job: Callable[..., T], *args: Any) -> T:
    """So that a peak of memory belongs to this job alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *args).result()


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A Markdown table, a row at a time as each is measured."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
