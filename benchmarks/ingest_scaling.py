"""What ten times the rows cost `inspect` and feature building, in time and in memory.

python -m benchmarks.ingest_scaling --rows 10000000
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from rashomon_lab.ingest.design import build_design
from rashomon_lab.ingest.options import DesignOptions
from rashomon_lab.ingest.panel import read_panel

SHAPES = {"one series": 1, "100 series, shuffled": 100}


def write_table(path: Path, rows: int, series: int) -> None:
    random = np.random.default_rng(0)
    row = random.permutation(rows) if series > 1 else np.arange(rows)
    columns = {
        "unique_id": row % series,
        "ds": np.datetime64("2000-01-01", "s") + row // series * 60,
        "y": random.normal(100, 10, rows).round(3),
        "price": random.gamma(2, 2, rows).round(2),
        "sky": pa.array(["sun", "rain", "fog"]).take(random.integers(0, 3, rows)),
    }
    csv.write_csv(pa.table(columns), path)


def measure(path: Path) -> dict[str, tuple[float, float]]:
    """CPU seconds of each stage, and the process's peak megabytes by its end."""

    def since(start: float) -> tuple[float, float]:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)

    options, start = DesignOptions(), time.process_time()
    panel = read_panel(path, options)
    inspected, start = since(start), time.process_time()
    design = build_design(panel, options)
    for window_id in range(design.n_windows):
        design.window(window_id)
    return {"inspect": inspected, "features": since(start)}


def in_new_process(job: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the larger table")
    rows = parser.parse_args().rows
    print(f"| table | stage | {rows // 10:,} rows | {rows:,} rows | time | memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for shape, series in SHAPES.items():
            costs = []
            for size in (rows // 10, rows):
                in_new_process(write_table, path, size, series)
                costs.append(in_new_process(measure, path))
            for stage in costs[0]:
                small, large = (cost[stage] for cost in costs)
                cells = [f"{seconds:.2f} s, {peak:,.0f} MB" for seconds, peak in (small, large)]
                cells += [f"{more / less:.1f}×" for less, more in zip(small, large, strict=True)]
                print(f"| {shape} | {stage} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
