"""One rolling-origin split, as training sees it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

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
    """Finite forecasts of y, such as `last` and `median`. Empty for training rows."""
    is_classes: bool = False
    """Then y is 0 or 1, and every forecast is in log-odds."""
    levels: dict[int, pd.Categorical] = field(default_factory=dict)
    """The text itself, by the column of X that codes it."""

    def errors(self, predictions: np.ndarray) -> np.ndarray:
        """In the units of the predictions, as `int_test_errors.sql` has them."""
        if not self.is_classes:
            return self.y - predictions
        p = expit(predictions)
        return (self.y - p) / max(float(np.mean(p * (1 - p))), 1e-6)


def with_level_numbers(X: np.ndarray, levels: dict[int, pd.Categorical]) -> np.ndarray:
    """Each text as the number of its level, and -1 where blank. Two levels can share a code."""
    numbered = X.copy()
    for column, text in levels.items():
        numbered[:, column] = text.codes
    return numbered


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
    seasonal_changes: tuple[int, ...] = ()
    """In the relative form, the columns of the same change a season earlier."""
    past_levels: tuple[int, ...] = ()
    """In the relative form, the columns of the latest reading and of lagged covariates."""
    extra: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """Those of `explained` that are not of the even sample, but fill small segments."""
    named: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """Those of `explained` that the user asked for, which even slow methods must explain."""
    is_ordered: bool = True
    """False where the rows have no time, and their steps are shuffled."""
    segments: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The value of each explained row in each id and segment column, in long format."""
    variables: tuple[str, ...] = ()
    """What each feature is made of."""
    known: tuple[str, ...] = ()
    """The variables that are known in advance."""
    previous: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """The `row_id`s of some rows that the window before explained, to compare refits on."""
    previous_X: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))
    previous_levels: dict[int, pd.Categorical] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """This window's rows of the warehouse's tables, without `study`."""

    @cached_property
    def numbered(self) -> "Window":
        """For models that take the text itself. Its training rows are left as they are."""
        val, test = (
            replace(rows, X=with_level_numbers(rows.X, rows.levels))
            for rows in (self.val, self.test)
        )
        behind = {column: text[self.background] for column, text in self.train.levels.items()}
        return replace(
            self,
            val=val,
            test=test,
            background_X=with_level_numbers(self.background_X, behind),
            previous_X=with_level_numbers(self.previous_X, self.previous_levels),
        )
