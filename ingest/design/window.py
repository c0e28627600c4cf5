"""One rolling-origin split, as training sees it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

PREVIOUS_ROWS = 300


@dataclass(frozen=True)
class Rows:
    """The rows of one period, ordered by step and then by series."""

    X: np.ndarray
    """float32, C order, one column a feature. NaN is missing; text arrives coded as numbers."""
    y: np.ndarray
    """float64 and finite, after any scaling and differencing."""
    step: np.ndarray
    """int64 position of the label's time on the axis that all series share."""
    naive: dict[str, np.ndarray]
    """Finite `last`, `seasonal` and `median` forecasts of y. Empty for training rows."""


@dataclass(frozen=True)
class Baseline:
    """The part of a forecast that no model learns: a constant, and perhaps one feature."""

    column: int | None = None
    """That of the latest reading, in the relative form."""
    offset: float = 0.0

    def of(self, X: np.ndarray) -> np.ndarray:
        if self.column is None:
            return np.full(len(X), self.offset)
        return self.offset + X[:, self.column].astype(np.float64)


@dataclass(frozen=True)
class Window:
    window_id: int
    features: tuple[str, ...]
    train: Rows
    val: Rows
    test: Rows
    head_end: int
    """Engines that stop early learn from train[:head_end] ..."""
    tail_start: int
    """... and watch train[tail_start:]. Rows in between would overlap both, and are purged."""
    explained: np.ndarray
    """Ascending indices into `test`. An index into `test` is a `row_id`."""
    background: np.ndarray
    """Indices into `train` of the one background sample that all models of the window share."""
    background_X: np.ndarray
    """Those rows' features, to explain against. Their text has the codes of the test rows."""
    baseline: Baseline = Baseline()
    extra: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """Those of `explained` that are not of the even sample, but fill small segments."""
    segments: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The value of each explained row in each id and segment column, in long format."""
    variables: tuple[str, ...] = ()
    """What each feature is made of."""
    known: tuple[str, ...] = ()
    """The variables that are known in advance."""
    previous: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """The `row_id`s of some rows that the window before explained, to compare refits on."""
    previous_X: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """This window's rows of the warehouse's tables, without `study`."""
