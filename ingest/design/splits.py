"""What a window's split is, whichever way the rows were divided, and the name that it goes by."""

import hashlib
import json
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.labels import Scaling

FEWEST_TRAINING_ROWS = 20
FEWEST_SCORED_ROWS = 5
TAIL_SHARE = 0.15

Cutoffs: TypeAlias = dict[str, int | str]
"""Where a window's periods lie, in terms that rows added later do not change."""


@dataclass(frozen=True)
class Periods:
    """Indices of the panel's rows."""

    train: np.ndarray
    val: np.ndarray
    test: np.ndarray
    seen: np.ndarray
    """Every row that the window may read, with a label or not, in the panel's order."""


class Splitter(Protocol):
    """A way to divide the rows that have a label."""

    def choose_cutoffs(self) -> list[Cutoffs]:
        """For each window that the options ask for."""

    def cutoffs_after(self, last: Cutoffs) -> list[Cutoffs]:
        """For each whole window of the same sizes that follows."""

    def periods(self, cutoffs: Cutoffs) -> Periods:
        """The rows of one window, whose cut-offs may have been chosen on a shorter table."""


@dataclass(frozen=True)
class Split:
    """One window's rows of the panel, each period in order of step and then series."""

    train: np.ndarray
    val: np.ndarray
    test: np.ndarray
    scaling: Scaling
    cutoffs: Cutoffs
    rows_hash: str
    """Of the rows that the window can see, and of no later one."""

    @property
    def key(self) -> str:
        named = json.dumps([self.cutoffs, self.rows_hash], sort_keys=True)
        return hashlib.sha256(named.encode()).hexdigest()[:12]


def row_hashes(panel: Panel) -> np.ndarray:
    """Series and text count by their names, as later rows renumber them."""
    series = pd.Categorical.from_codes(panel.series, pd.Index(panel.series_names))
    when = panel.step if panel.time is None else panel.time
    columns = (series, when, panel.target, *panel.covariates.values())
    table = pd.DataFrame(dict(enumerate(columns)), copy=False)
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def hash_rows(panel: Panel, selections: list[np.ndarray]) -> list[str]:
    """One hash for each selection."""
    by_row = row_hashes(panel)
    if panel.keys is not None:
        by_row = by_row ^ pd.util.hash_array(panel.keys)
    header = json.dumps(list(panel.covariates)).encode()
    return [hashlib.sha256(header + by_row[rows].tobytes()).hexdigest()[:16] for rows in selections]


def split_tail(step: np.ndarray, span: int) -> tuple[int, int]:
    """Where the head of the training rows ends, and where their tail starts."""
    first = step[int(len(step) * (1 - TAIL_SHARE))]
    return int(np.searchsorted(step, first - span, "right")), int(np.searchsorted(step, first))
