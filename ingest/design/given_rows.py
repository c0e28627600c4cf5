"""A window of rows that a user gives with fitted models. It has no training rows."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from rashomon_lab.ingest.design.segments import Segmentation
from rashomon_lab.ingest.design.tables import long_naive_forecasts
from rashomon_lab.ingest.design.window import Rows, Window

LATEST_READING = re.compile(r"(target_)?lag_?1")


@dataclass(frozen=True)
class GivenRows:
    X: pd.DataFrame
    """The features, in the order of time where that is known."""
    y: np.ndarray
    time: np.ndarray | None
    segments: Segmentation

    def window(self, window_id: int, naive: float, size: int, is_classes: bool) -> Window:
        """A random half of the rows chooses the members, and the other is scored and explained.

        In place of its features, each row has its index in X.
        """
        val, test = map(
            np.sort, np.array_split(np.random.default_rng(0).permutation(len(self.y)), 2)
        )
        step = np.arange(len(self.y)) if self.time is None else pd.factorize(self.time)[0]
        forecasts = {"base_rate" if is_classes else "median": np.full(len(self.y), naive)}
        for name in () if is_classes else filter(LATEST_READING.fullmatch, map(str, self.X)):
            forecasts["last"] = self.X[name].astype(float).fillna(naive).to_numpy()

        def period(rows: np.ndarray) -> Rows:
            of_rows = {name: each[rows] for name, each in forecasts.items()}
            return Rows(rows, self.y[rows], step[rows].astype(np.int64), of_rows, is_classes)

        explained, extra = self.segments.explained(test, size)
        names, none = tuple(map(str, self.X)), val[:0]
        window = Window(
            window_id, names, period(none), period(val), period(test), 0, 0, explained, none, none
        )
        window = replace(
            window, extra=extra, segments=self.segments.table(test[explained], explained)
        )
        return replace(window, tables=self._tables(window, val, test))

    def _tables(self, window: Window, val: np.ndarray, test: np.ndarray) -> dict[str, pd.DataFrame]:
        time = np.full(len(self.y), "NaT", "M8[us]") if self.time is None else self.time
        periods = {"val": (val, window.val), "test": (test, window.test)}
        rows = pd.concat(
            pd.DataFrame({"time": time[at], "step": each.step, "actual": each.y, "period": name})
            for name, (at, each) in periods.items()
        ).reset_index(names="row_id")
        bounds = {"test_start": time[:1], "test_end": time[-1:]}
        tables = {
            "windows": pd.DataFrame(bounds | {"n_val": len(val), "n_test": len(test)}),
            "rows": rows.assign(
                is_extra=(rows["period"] == "test") & rows["row_id"].isin(window.extra)
            ),
            "segments": window.segments,
            "naive_forecasts": pd.concat(
                long_naive_forecasts(each).assign(period=n) for n, (_, each) in periods.items()
            ),
            "feature_values": _long(self.X.iloc[test[window.explained]], window.explained),
        }
        return {
            n: each.assign(window_id=window.window_id) for n, each in tables.items() if len(each)
        }


def _long(X: pd.DataFrame, row_ids: np.ndarray) -> pd.DataFrame:
    parts = []
    for name, column in X.set_axis(row_ids).items():
        is_number = is_numeric_dtype(column)
        label = column.astype("string").mask(np.full(len(X), is_number))
        value = (column if is_number else label.rank(method="dense")).astype(float)
        parts.append(pd.DataFrame({"feature": str(name), "value": value, "label": label}))
    return pd.concat(parts).reset_index(names="row_id")


def as_frame(stored: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame | None:
    """Feature values as the warehouse has them, by row_id, with the columns and types of `like`.

    None if they lack one of its columns.
    """
    values, labels = (
        stored.pivot(index="row_id", columns="feature", values=v) for v in ("value", "label")
    )
    if not set(map(str, like)) <= set(values):
        return None
    columns = {}
    for name, column in like.items():
        if is_numeric_dtype(column):
            found = values[str(name)]
            columns[name] = found if found.isna().any() else found.astype(column.dtype)
        else:
            known = getattr(column.dtype, "categories", None)
            levels = pd.Series(column.dropna().unique() if known is None else known)
            meant = dict(zip(levels.astype("string"), levels, strict=True))
            found = labels[str(name)].astype(object)
            columns[name] = found.map(meant).fillna(found).where(found.notna()).astype(column.dtype)
    return pd.DataFrame(columns)
