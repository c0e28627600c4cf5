"""What ten times the rows cost `inspect` and feature building, in time and in memory.

python -m benchmarks.ingest_scaling --rows 10000000
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.measure import in_new_process, peak_gigabytes, print_table
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.options import DesignOptions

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
        return time.process_time() - start, 1000 * peak_gigabytes()

    options, start = DesignOptions(), time.process_time()
    panel = read_panel(path, options)
    inspected, start = since(start), time.process_time()
    design = build_design(panel, options)
    for window_id in range(design.n_windows):
        design.window(window_id)
    return {"inspect": inspected, "features": since(start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the larger table")
    rows = parser.parse_args().rows
    lines = []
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
                lines.append([shape, stage, *cells])
    columns = ["table", "stage", f"{rows // 10:,} rows", f"{rows:,} rows", "CPU time", "memory"]
    print_table("Reading and building features", columns, lines)


if __name__ == "__main__":
    main()
