"""The models that a search has kept, and how good and how distinct another is beside them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick.model import Model

NEAR_BEST = 0.05
NEAR_COPY = 0.05
"""Predictions that differ by less than this share of the best model's error are one model's."""
NEAR_BEST_OF_CLASSES, NEAR_COPY_OF_CLASSES = 0.02, 0.03
"""Their usual ε is 0.02, and the distance between members grows as the root of ε."""
COMPARED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    family: str
    model: Model
    forecasts: np.ndarray
    """Of the compared validation rows. For classes, in log-odds."""
    error: float


class Field:
    def __init__(self, task: Task) -> None:
        sample = spread_sample(len(task.validation[1]), COMPARED_ROWS)
        self._X, self._y = (each[sample] for each in task.validation)
        self._task = task
        self._miss = np.inf
        """The least size of errors so far, in the units of the labels."""
        self.slack = NEAR_BEST_OF_CLASSES if task.is_classes else NEAR_BEST
        self.kept: list[Entry] = []

    def error(self, forecasts: np.ndarray) -> float:
        """By the study's metric."""
        if self._task.is_classes:
            return float(np.logaddexp(0, (1 - 2 * self._y) * forecasts).mean())
        power = 1 if self._task.trained_for == "mae" else 2
        return float(np.mean(np.abs(forecasts - self._y) ** power) ** (1 / power))

    def entry(self, name: str, family: str, model: Model) -> Entry:
        forecasts = model.predict(self._X)
        self._miss = min(self._miss, float(np.abs(self._as_labels(forecasts) - self._y).mean()))
        return Entry(name, family, model, forecasts, self.error(forecasts))

    def distance(self, forecasts: np.ndarray) -> float:
        """To the nearest model that is kept, and 0 for a near copy of it."""
        own = self._as_labels(forecasts)
        gaps = (np.abs(own - self._as_labels(each.forecasts)).mean() for each in self.kept)
        gap = float(min(gaps, default=np.inf))
        share = NEAR_COPY_OF_CLASSES if self._task.is_classes else NEAR_COPY
        return gap if gap > share * self._miss else 0.0

    def _as_labels(self, forecasts: np.ndarray) -> np.ndarray:
        return expit(forecasts) if self._task.is_classes else forecasts
