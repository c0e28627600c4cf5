"""Training and judging simulated draws, for the calibrations.

Trained draws stay in --out, so a second run with other --vars costs one dbt build.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.measure import print_table
from rashomon_lab import terminal
from rashomon_lab.output import Output
from rashomon_lab.settings import Settings, parse
from rashomon_lab.study import stages
from rashomon_lab.study.inventory import loaded_fits
from rashomon_lab.warehouse.dbt import refresh
from rashomon_lab.warehouse.query import query

SEARCH = {"seeds": 2, "max_models": 14, "eps": 0.05, "refits": 0}
"""Smaller than the default search, for speed. Fewer models agree by chance more easily."""


def train(out: Output, draws: Mapping[str, Any]) -> None:
    done = {fit.study for fit in loaded_fits(out)}
    terminal.progress.quiet = True
    for name, planted in draws.items():
        if name not in done:
            settings = SEARCH | planted.settings | {"study": name}
            stages.train(stages.prepare(parse(Settings, settings), planted.table, {}), out)


def by_study(out: Output, sql: str) -> dict[str, pd.DataFrame]:
    rows = query(out.warehouse, sql)
    return defaultdict(lambda: rows[:0], list(rows.groupby("study")))


def show(counts: pd.DataFrame) -> None:
    """`counts` has a row for each draw."""
    table = [
        [kind, len(rows), *(int(each.sum()) if each.count() else "n/a" for _, each in rows.items())]
        for kind, rows in counts.groupby(lambda name: name.split("-")[0], sort=False)
    ]
    print_table("Counts of draws", ["kind", "draws", *counts.columns], table)


def main(
    description: str,
    kinds: Sequence[str],
    draw: Callable[[str, int, int], Any],
    outcomes: Callable[[Output, dict[str, Any]], pd.DataFrame],
    store: Callable[[Output, dict[str, Any]], None] = train,
) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--draws", type=int, default=20, help="of each kind")
    parser.add_argument("--batch", type=int, default=1, help="thresholds were set on batch 0")
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--out", type=Path, help="keep the trained draws here")
    parser.add_argument("--vars", help="thresholds to try, such as '{gap_errors: 3}'")
    given = parser.parse_args()
    draws = {
        f"{kind}-{given.batch}-{number}": draw(kind, given.batch, number)
        for number in range(given.draws)
        for kind in given.kinds
    }
    with tempfile.TemporaryDirectory() as scratch:
        out = Output((given.out or Path(scratch)).absolute())
        with out.exclusive():
            store(out, draws)
            refresh(out.warehouse, out.dbt, given.vars)
        show(outcomes(out, draws))
