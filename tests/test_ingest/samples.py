"""Small tables, and the two calls that every test makes."""

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.options import DataOptions


def series(rows=200, freq="D", seed=0, start="2023-01-01"):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "ds": pd.date_range(start, periods=rows, freq=freq),
            "y": random.normal(2000, 600, rows).round(2),
            "price": random.normal(0, 3, rows).round(1),
            "sky": random.choice(["sun", "brûlant; sec", "rain, light"], rows),
        }
    )


def panel(count=3, rows=200, freq="D"):
    parts = [series(rows, freq, seed).assign(unique_id=f"s{seed:03}") for seed in range(count)]
    return pd.concat(parts, ignore_index=True)


def read(source, **options):
    return read_panel(source, DataOptions(**options))


def design(source, **options):
    chosen = DesignOptions(**options)
    return build_design(read_panel(source, chosen), chosen)


def saved(folder, text, name="data.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def features_of(window):
    """The test rows, each with its features."""
    return rows_tested(window).join(pd.DataFrame(window.test.X, columns=window.features))


def ragged(seed, count=8):
    """Series that come and go on one calendar, with gaps, text and a column that describes each."""
    random = np.random.default_rng(seed)
    parts = []
    for n in range(count):
        start = pd.Timestamp("2023-01-01") + pd.Timedelta(days=int(random.integers(120)))
        part = series(int(random.integers(150, 260)), seed=100 * seed + n, start=start)
        part["y"] += seed % 2 * 3 * (part["y"] - 2000).cumsum()
        clerk = random.choice([f"c{k}" for k in range(40)], len(part))
        parts.append(part.assign(unique_id=f"s{n}", clerk=clerk, size=n % 3 / 2, town=f"t{n % 4}"))
    return pd.concat(parts, ignore_index=True).sample(frac=0.9, random_state=seed).sort_index()


def rows_tested(window):
    """The test rows as the warehouse gets them, with a column for each naive forecast."""
    rows, naive = (window.tables[t].query("period == 'test'") for t in ("rows", "naive_forecasts"))
    naive = naive.pivot(index="row_id", columns="naive", values="prediction").add_prefix("naive_")
    return rows.join(naive, "row_id")
