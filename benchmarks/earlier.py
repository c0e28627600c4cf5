"""This version against the first release, on the same inputs. It needs the git history."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import duckdb
import numpy as np

from benchmarks.measure import RASHOMON, cost_of, print_table
from rashomon_lab.ingest.datasets.demo import demo_settings

FIRST_RELEASE = "0897308"
ROOT = Path(__file__).parents[1]
REPEATS, LONG_REPEATS = 5, 3
# Today's benchmark, on whichever package is on the path.
REFRESH = f"""
import sys, benchmarks
benchmarks.__path__ = [{str(ROOT / "benchmarks")!r}]
from pathlib import Path
from benchmarks import refresh_scaling as scaling
path = Path(sys.argv[2])
scaling.fill(path, int(sys.argv[3])) if sys.argv[1] == "fill" else print(*scaling.measure(path))
"""


@contextmanager
def first_release() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", FIRST_RELEASE])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for checkout in (Path(folder), ROOT):  # The first run of each compiles and parses.
            wait(checkout)
        yield Path(folder)


def python(checkout: Path, *args: object) -> list[float]:
    """The numbers that a program prints, with that checkout's package."""
    env = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-P", *map(str, args)]
    return list(map(float, subprocess.check_output(command, env=env).split()))


def compared(what: str, earlier: float, today: float) -> list[str]:
    return [what, f"{earlier:.3g}", f"{today:.3g}", f"{today / earlier:.2f}"]


def wait(checkout: Path) -> float:
    """From the end of the last fit until `rashomon run` has printed its verdict and ended."""
    data, settings = demo_settings()
    options = ["--target", settings["target"], "--known", ",".join(settings["known"])]
    with tempfile.TemporaryDirectory() as out:
        cost_of(RASHOMON, "run", data, *options, "--out", out, env={"PYTHONPATH": str(checkout)})
        ended = time.time()
        with duckdb.connect(Path(out, "warehouse.duckdb"), read_only=True) as stored:
            [(fitted,)] = stored.execute("select epoch(max(finished_at)) from raw.fits").fetchall()
    return ended - fitted


def waits(checkouts: list[Path]) -> Iterator[list[str]]:
    runs = [list(map(wait, checkouts)) for _ in range(REPEATS)]
    yield compared("from the last fit to the verdict, s", *map(median, zip(*runs, strict=True)))


def refreshes(checkouts: list[Path]) -> Iterator[list[str]]:
    def refresh(checkout: Path) -> list[float]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "warehouse.duckdb")
            python(checkout, "-c", REFRESH, "fill", path, 100_000_000)
            return python(checkout, "-c", REFRESH, "measure", path)

    runs = [list(map(refresh, checkouts)) for _ in range(LONG_REPEATS)]
    seconds, peaks = np.median(runs, axis=0).T
    yield compared("`refresh` of 100 million SHAP rows, s", *seconds)
    yield compared("its peak memory, GB", *peaks)


def stackers(checkouts: list[Path], fit: Path) -> Iterator[list[str]]:
    """`fit` is a folder as stacker_row.py takes it."""
    seconds, values = [], []
    for checkout in checkouts:
        seconds += python(checkout, Path(__file__).with_name("stacker_row.py"), fit)
        values.append(np.load(fit / "values.npy"))
    if not np.abs(values[0] - values[1]).mean() <= 0.01 * np.abs(values[0]).mean():
        raise RuntimeError("The two versions give the stackers other values.")
    yield compared(f"a row of AutoGluon's {len(values[0])} stackers, s", *seconds)


def rows(names: list[str]) -> Iterator[list[str]]:
    with first_release() as earlier:
        checkouts = [earlier, ROOT]
        if "wait" in names:
            yield from waits(checkouts)
        if "refresh" in names:
            yield from refreshes(checkouts)
        if "stackers" in names:
            from benchmarks.engines import saved_fit

            with saved_fit() as fit:
                yield from stackers(checkouts, fit)


if __name__ == "__main__":
    chosen = sys.argv[1:] or ["wait", "refresh", "stackers"]
    print_table("Against the first release", ["", FIRST_RELEASE, "today", "ratio"], rows(chosen))
