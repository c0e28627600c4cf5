"""Public data sets by name, each with the settings of Rajasekar's thesis (Leiden, 2026)."""

import csv
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.ingest.errors import InputError, naming
from rashomon_lab.ingest.read.files import Source

Benchmark = tuple[Source, dict[str, Any]]

# What the thesis calls lag 1 lies two steps before the label.
THESIS = {"lags": (6,), "horizon": 2, "form": "level", "features": "basic"}
ELECTRICITY_CLIENTS, M4_SERIES = 20, 50
M4_HELD = np.datetime64("2018-12")
M4_OPTIONS = {"windows": 2, "val_size": 13, "test_size": 13, "align": "end"}


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


ETT = "https://raw.githubusercontent.com/zhouhaoyi/ETDataset/main/ETT-small"
UCI = "https://archive.ics.uci.edu/static/public/321"
M4 = "https://raw.githubusercontent.com/Mcompetitions/M4-methods/master/Dataset"
DOWNLOADS = {
    "etth1": [
        Download(
            f"{ETT}/ETTh1.csv", "f18de3ad269cef59bb07b5438d79bb3042d3be49bdeecf01c1cd6d29695ee066"
        )
    ],
    "etth2": [
        Download(
            f"{ETT}/ETTh2.csv", "a3dc2c597b9218c7ce1cd55eb77b283fd459a1d09d753063f944967dd6b9218b"
        )
    ],
    "ettm1": [
        Download(
            f"{ETT}/ETTm1.csv", "6ce1759b1a18e3328421d5d75fadcb316c449fcd7cec32820c8dafda71986c9e"
        )
    ],
    "electricity": [Download(f"{UCI}/electricityloaddiagrams20112014.zip")],
    "m4_monthly": [Download(f"{M4}/Train/Monthly-train.csv"), Download(f"{M4}/M4-info.csv")],
}
NAMES = tuple(DOWNLOADS)


def fetch_benchmark(name: str, folder: Path | None = None) -> Benchmark:
    """The data and its options. With a folder, nothing is downloaded."""
    if name not in NAMES:
        raise InputError(f'There is no benchmark "{name}". Choose from {", ".join(NAMES)}.')
    folder = folder.expanduser() if folder else _download(name)
    for file, read in _readers(name).items():
        if (path := folder / file).is_file():
            with naming(path):
                try:
                    data, options = read(path)
                except (ValueError, LookupError, TypeError, zipfile.BadZipFile) as error:
                    raise InputError(f"It is not in the original's format ({error}).") from None
            return data, THESIS | options
    raise InputError(f"{folder} does not hold {name}. {_where_to_put(name, folder)}")


def _readers(name: str) -> dict[str, Callable[[Path], Benchmark]]:
    """By file name, the original first."""
    original = DOWNLOADS[name][0].name
    if name == "electricity":
        return {
            original: _electricity,
            "LD2011_2014.txt": _electricity,
            "ecl_6clients_full.csv": _electricity_hourly,
        }
    if name == "m4_monthly":
        return {original: _m4, "M4Monthly.csv": _m4_long}
    return {original: _ett, f"{original}.gz": _ett}


def _download(name: str) -> Path:
    import pooch

    cache = Path(pooch.os_cache("rashomon-lab"))
    for file in DOWNLOADS[name]:
        # Unlike pooch.retrieve, this keeps quiet about files whose hash is not known.
        store = pooch.create(
            cache, "", registry={file.name: file.sha256}, urls={file.name: file.url}
        )
        try:
            store.fetch(file.name)
        except (OSError, ValueError) as error:
            why = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
            raise InputError(
                f"Could not download {file.name} ({why}). {_where_to_put(name, cache)}"
            ) from None
    return cache


def _where_to_put(name: str, folder: Path) -> str:
    files = " and ".join(f"{file.url} as {folder / file.name}" for file in DOWNLOADS[name])
    return f"Save {files}, or name the folder that has the data with --data-dir."


def _sized(steps: int) -> dict[str, Any]:
    return {"val_size": steps, "test_size": steps}


def _ett(path: Path) -> Benchmark:
    steps_a_day = 96 if path.name.startswith("ETTm") else 24
    return path, {"time": ("date",), "target": "HUFL", **_sized(120 * steps_a_day)}


def _electricity(path: Path) -> Benchmark:
    file = zipfile.Path(path, "LD2011_2014.txt") if path.suffix == ".zip" else path
    with file.open("rb") as stream:
        loads = pd.read_csv(stream, sep=";", decimal=",", index_col=0)
    loads.index = pd.to_datetime(loads.index).rename("date")
    # A client reads zero until it joins, and most joined in 2012.
    loads = loads.where(loads.ne(0).cummax())
    if loads.index[-1].year > 2011:
        loads = loads[loads.index > "2012-01-01"]
    longest = loads.count().sort_values(ascending=False, kind="stable")
    return _wide(loads[longest.index[:ELECTRICITY_CLIENTS]])


def _electricity_hourly(path: Path) -> Benchmark:
    """The cut that forecasting papers pass around. Its dates are false."""
    loads = pd.read_csv(path, index_col=0)
    return _wide(loads.set_axis(pd.date_range("2012", periods=len(loads), freq="h", name="date")))


def _wide(loads: pd.DataFrame) -> Benchmark:
    """Each scored period takes 15% of the steps: 15,781 of the original's."""
    size = max(1, int(0.15 * (len(loads) - 6)))
    return loads, {"time": ("date",), "wide": True, "target": "load", **_sized(size)}


def _m4(path: Path) -> Benchmark:
    """One series a row, without dates. M4-info.csv, where it is at hand, says when each starts."""
    info = path.with_name("M4-info.csv")
    starts = pd.read_csv(info, index_col=0)["StartingDate"] if info.is_file() else None
    parts = []
    with path.open(encoding="utf-8-sig", newline="") as stream:
        for label, *cells in islice(csv.reader(stream), 1, M4_SERIES + 1):
            values = [float(cell) for cell in cells if cell]
            start = "1990-01-01" if starts is None else starts[label]
            months = _m4_months(start, len(values))
            parts.append(pd.DataFrame({"label": label, "datetime": months, "value": values}))
    return _long(pd.concat(parts, ignore_index=True), calendar=starts is not None)


def _m4_months(start: str, count: int) -> np.ndarray:
    """A year of two digits is in the latest century that lets the series end before M4 was held."""
    first = pd.to_datetime(start, dayfirst=not start[:4].isdigit()).to_datetime64()
    months = first.astype("M8[M]") + np.arange(count)
    if not re.search(r"\d{4}", start):
        months += 1200 * ((M4_HELD - months[-1]).astype(int) // 1200)
    return months


def _m4_long(path: Path) -> Benchmark:
    rows = pd.read_csv(path)
    return _long(rows[rows["label"].isin(rows["label"].unique()[:M4_SERIES])], calendar=True)


def _long(rows: pd.DataFrame, calendar: bool) -> Benchmark:
    columns = {"time": ("datetime",), "id": ("label",), "target": "value"}
    return rows, {**columns, **M4_OPTIONS, "calendar": calendar}
