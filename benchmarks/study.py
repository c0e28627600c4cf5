"""Whole runs of `rashomon run`, each in a new process and a new folder."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rashomon_lab
from benchmarks.measure import RASHOMON, Cost, cost_of, data_file, in_new_process, print_table
from rashomon_lab.training.explain.kernel.interventional import prepare


def run(data: Path, *options: Any) -> tuple[Cost, float]:
    """The run's cost, and the seconds of it that the engine spent fitting."""
    with tempfile.TemporaryDirectory() as out:
        cost = cost_of(RASHOMON, "run", data, *options, "--out", out)
        return cost, rashomon_lab.open(out).sql("select sum(fit_seconds) from marts.fits").iat[0, 0]


def usual() -> list[str]:
    data = data_file("ETTh1.csv")
    ours = run(data, "--target", "HUFL", "--seeds", 1, "--windows", 2)[0].seconds
    theirs = cost_of(sys.executable, "-m", "benchmarks.usual_way", data, "HUFL").seconds
    return [
        "`quick` on ETTh1, two fits",
        f"{ours:.1f} s",
        f"{theirs:.1f} s with shap and pandas",
        f"{theirs / ours:.1f}× faster",
    ]


def against_fitting(name: str, data: Path, *options: Any) -> list[str]:
    cost, fitting = run(data, "--target", "HUFL", *options)
    ratio = f"{cost.seconds / fitting:.2f}× as long"
    return [name, f"{cost.seconds:.1f} s", f"{fitting:.1f} s of it fitting", ratio]


def quick() -> list[str]:
    return against_fitting("`quick` on ETTh1", data_file("ETTh1.csv"))


def autogluon() -> list[str]:
    options = ("--engine", "autogluon", "--seeds", 1, "--windows", 1, "--budget", 120)
    return against_fitting("AutoGluon on ETTh1, one fit of 120 s", data_file("ETTh1.csv"), *options)


def memory() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.parquet")
        hourly_panel(series=100, steps=10_000).to_parquet(path)
        cost, fitting = run(path, "--target", "y", "--id", "series", "--seeds", 1, "--windows", 1)
    name, peak = "`quick` on 1 million rows, one fit", f"{cost.gigabytes:.2f} GB at most"
    return [name, f"{cost.seconds:.1f} s", f"{fitting:.1f} s of it fitting", peak]


def hourly_panel(series: int, steps: int) -> pd.DataFrame:
    """A daily cycle and five covariates that act an hour later."""
    rng = np.random.default_rng(0)
    times = pd.date_range("2020-01-01", periods=steps, freq="h")
    panel = pd.MultiIndex.from_product([range(series), times], names=["series", "time"])
    x = pd.DataFrame(rng.normal(size=(len(panel), 5)), panel).add_prefix("x")
    effect = (x @ [3, 2, 1, 0.5, 0]).shift(fill_value=0)
    cycle = 2 * np.sin(panel.get_level_values("time").hour / 24 * 2 * np.pi)
    return x.assign(y=effect + cycle + rng.normal(0, 2, len(x))).reset_index()


CASES = {"usual": usual, "quick": quick, "autogluon": autogluon, "memory": memory}


def rows(names: list[str]) -> Iterator[list[str]]:
    in_new_process(prepare)
    for name in names:
        yield CASES[name]()


if __name__ == "__main__":
    print_table(
        "Whole studies", ["study", "ours", "against", "result"], rows(sys.argv[1:] or [*CASES])
    )
