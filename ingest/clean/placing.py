"""Each row's step, also for records: rows that stand alone, and form no series."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from rashomon_lab.ingest.clean import repeats, screening
from rashomon_lab.ingest.clean.axis import Step, number_steps
from rashomon_lab.ingest.clean.records import Records
from rashomon_lab.ingest.clean.screening import Column
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions, Layout

ALIKE_BY_CHANCE = 30
"""Where independent columns would give this many rows the same values, they are no copies."""


@dataclass(frozen=True)
class Placing:
    layout: Layout
    interval: Step
    step: np.ndarray
    notes: tuple[str, ...] = ()


def place_rows(records: Records, has_time: bool, options: DataOptions) -> Placing:
    if not has_time:
        return _shuffled(records, options)
    may_be_records = options.features_as_is and options.duplicates == "error"
    try:
        interval, step = number_steps(records.times, records.series)
    except InputError:
        if not may_be_records:
            raise
        step = np.unique(records.times.order, return_inverse=True)[1]
        return Placing("dated_records", Step("step"), step)
    is_records = may_be_records and _share_times(records, step)
    return Placing("dated_records" if is_records else "series", interval, step)


def _share_times(records: Records, step: np.ndarray) -> bool:
    """Whether more rows share their time with a different row than a change of clocks explains."""
    moment = records.series * (step.max() + 1) + step
    n_moments, tolerated = len(pd.unique(moment)), repeats.TOLERATED * len(step)
    if len(step) - n_moments < tolerated:
        return False
    columns = [moment, records.target, *_features(records).values()]
    return bool(len(pd.unique(_hashes(columns))) - n_moments >= tolerated)


def _shuffled(records: Records, options: DataOptions) -> Placing:
    """Rows that belong together share a step, so no split, fold or block ever parts them."""
    copies = _copies(_features(records), len(records.target))
    group = copies if records.clusters is None else _joined(copies, records.clusters)
    count = group.max() + 1
    stratum = np.zeros(count, bool)
    if records.positive is not None:
        stratum[group[records.target == 1]] = True
    # Each class is spread evenly over the steps, so that any stretch of them has its share.
    random, position = np.random.default_rng(0), np.empty(count)
    for members in (np.flatnonzero(stratum), np.flatnonzero(~stratum)):
        position[members] = (random.permutation(len(members)) + 0.5) / max(len(members), 1)
    notes = []
    if repeated := len(copies) - copies.max() - 1:
        notes.append(
            f"{repeated:,} rows repeat another's features, and stay on its side of a split."
        )
    if records.clusters is not None:
        notes.append(f'"{options.cluster}" makes {count:,} clusters, which no split parts.')
    step = np.argsort(np.argsort(position, kind="stable"))[group]
    return Placing("records", Step("step"), step, tuple(notes))


def _features(records: Records) -> dict[str, Column]:
    """Without such columns as row counters, which would make every row differ."""
    in_file = np.arange(len(records.target))
    return {
        name: column
        for name, column in records.covariates.items()
        if not screening.why_useless(column, records.series, in_file)
    }


def _hashes(columns: list[Column]) -> np.ndarray:
    table = pd.DataFrame(dict(enumerate(columns)), copy=False)
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def _copies(features: Mapping[str, Column], n_rows: int) -> np.ndarray:
    """A number for each row, which its copies share."""
    if not features:
        return np.arange(n_rows)
    expected = np.full(n_rows, float(n_rows))
    for column in features.values():
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        expected *= np.bincount(codes)[codes] / n_rows
    alike = pd.factorize(_hashes(list(features.values())))[0]
    return pd.factorize(np.where(expected < ALIKE_BY_CHANCE, alike, n_rows + np.arange(n_rows)))[0]


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The finest groups that part neither of two groupings."""
    size = first.max() + second.max() + 2
    links = sparse.coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]
