"""What an engine takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rashomon_lab.training.explain.attribution import Explainer, Predict
from rashomon_lab.training.options import TrainingOptions


@dataclass(frozen=True)
class Task:
    """All that an engine may know: training rows only, oldest first."""

    X: np.ndarray
    y: np.ndarray
    head_end: int
    tail_start: int
    features: tuple[str, ...]
    seed: int
    cores: int
    options: TrainingOptions
    scratch: Path
    """An empty folder for model files and logs. The job removes it."""

    @property
    def head(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows to learn from when stopping early."""
        return self.X[: self.head_end], self.y[: self.head_end]

    @property
    def tail(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows to stop early on."""
        return self.X[self.tail_start :], self.y[self.tail_start :]


@dataclass(frozen=True)
class Candidate:
    name: str
    family: str
    predict: Predict
    explainers: Mapping[str, Explainer]
    """By method. A method that is absent does not apply to this model."""


@dataclass(frozen=True)
class Failure:
    """A model that could not be fitted."""

    name: str
    family: str
    reason: str


class EngineDied(RuntimeError):
    """The engine's own process has gone, so the fit fails as a whole."""
