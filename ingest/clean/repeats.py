"""One row for each series and time."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean.axis import Step, Times
from rashomon_lab.ingest.clean.screening import Column

TOLERATED = 0.001
"""The share of rows that may repeat a time with another value, as they do when clocks go back."""


@dataclass(frozen=True)
class Runs:
    """Of rows with the same series and step."""

    key: np.ndarray
    """Each row's series and step as one number, sorted."""
    starts: np.ndarray
    lengths: np.ndarray
    conflicts: np.ndarray
    """For each run, how many of its rows repeat the first, if they differ on the target."""


def find_runs(key: np.ndarray, target: np.ndarray) -> Runs:
    starts = np.flatnonzero(np.diff(key, prepend=-1))
    lengths = np.diff(starts, append=len(key))
    differs = np.fmax.reduceat(target, starts) > np.fmin.reduceat(target, starts)
    return Runs(key, starts, lengths, (lengths - 1) * differs)


def collapse(column: Column, starts: np.ndarray, how: str) -> Column:
    """Joins each run of rows that begins at one of `starts`. Text takes its first value."""
    if len(starts) == len(column):
        return column
    runs = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(column)))
    groups = pd.Series(column).groupby(runs)
    if isinstance(column, pd.Categorical):
        return groups.agg("last" if how == "last" else "first").array
    return (groups.sum(min_count=1) if how == "sum" else groups.agg(how)).to_numpy()


def advise_on_clocks(repeated: Times, interval: Step) -> str:
    """Names --timezone where the repeated times have no zone, and fall on one night a year."""
    if interval.unit not in ("hour", "minute", "second") or repeated.local is None:
        return ""
    times = pd.DatetimeIndex(repeated.order)
    is_night = len(times) > 0 and times.hour.isin((23, 0, 1, 2, 3)).all()
    is_yearly = times.normalize().nunique() == times.year.nunique()
    if not (is_night and is_yearly and np.array_equal(repeated.order, repeated.local)):
        return ""
    return (
        "If clocks went back then, name their zone to keep both readings, as in "
        "--timezone Europe/Paris."
    )


def advise(key: np.ndarray, columns: Mapping[str, Column], ids: list[str]) -> str:
    """Names the columns that tell repeated rows apart. `key` is sorted."""
    rows = slice(0, np.searchsorted(key, key[min(len(key) - 1, 100_000)], "right"))
    sample = pd.DataFrame({name: column[rows] for name, column in columns.items()})
    levels = sample.nunique().sort_values(kind="stable")
    could_name = [
        name
        for name in levels.index[(levels > 1) & (levels * 2 <= len(sample))]
        if isinstance(columns[name], pd.Categorical) or not (sample[name] % 1).any()
    ]
    could_name.sort(key=lambda name: not isinstance(columns[name], pd.Categorical))
    for size in (1, 2, 3):
        for chosen in combinations(could_name[: 24 // size], size):
            parts = pd.MultiIndex.from_arrays([key[rows], *(sample[name] for name in chosen)])
            if parts.duplicated().mean() < TOLERATED:
                verb = "tells" if size == 1 else "tell"
                flag = names.typed([*ids, *chosen])
                return f"{names.listing(chosen)} {verb} them apart: add --id {flag}."
    return "Name the series with --id, add the hour to --time, or use --duplicates mean or sum."
