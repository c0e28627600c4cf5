"""What an engine takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from rashomon_lab.ingest.design.window import Window
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.explain.attribution import Explainer, Pairs, Predict
from rashomon_lab.training.explain.methods import Effort
from rashomon_lab.training.options import TrainingOptions

T = TypeVar("T")


@dataclass(frozen=True)
class Task:
    """All that an engine may know. Its models learn from X and y: training rows, oldest first."""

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
    validation: tuple[np.ndarray, np.ndarray]
    """Only to choose among fitted models by, as membership does."""
    trained_for: str = "mae"
    """The metric that will judge the models."""
    is_classes: bool = False
    """Then y is 0 or 1, and models predict log-odds."""
    is_ordered: bool = True
    """False where the rows have no time, so that none is more recent."""
    levels: dict[int, pd.Categorical] = field(default_factory=dict)
    """The text itself, by the column of X that codes it."""
    seasonal_changes: tuple[int, ...] = ()
    """The columns that say what the label, less the latest reading, was a season earlier."""
    past_levels: tuple[int, ...] = ()
    """Where the label is a change, the columns that are not: as in `Window`."""

    @classmethod
    def of(
        cls, window: Window, seed: int, cores: int, options: TrainingOptions, scratch: Path
    ) -> "Task":
        rows, split = window.train, (window.head_end, window.tail_start)
        return cls(
            *(rows.X, rows.y, *split, window.features, seed, cores, options, scratch),
            validation=(window.val.X, window.val.y),
            is_classes=rows.is_classes,
            is_ordered=window.is_ordered,
            levels=rows.levels,
            seasonal_changes=window.seasonal_changes,
            past_levels=window.past_levels,
        )

    @property
    def effort(self) -> Effort:
        return Effort(self.cores, self.seed, self.options.sampled_rows)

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
    pairs: Pairs | None = None
    """None where the model has no exact interactions."""
    takes_text: bool = False
    """Whether its rows must come from `Window.numbered`."""


@dataclass(frozen=True)
class Failure:
    """A model that could not be fitted."""

    name: str
    family: str
    reason: str | Exception


class EngineDied(RuntimeError):
    """The engine's own process has gone, so the fit fails as a whole."""


def attempt(step: Callable[..., T], *args: Any) -> T | Exception:
    """A model's own failure is a result. The machine's is not, and the fit is tried again."""
    try:
        return step(*args)
    except (EngineDied, MemoryError, OSError):
        raise
    except Exception as error:
        return error


def require_extra(extra: str, package: str) -> None:
    if not find_spec(package):
        raise InputError(
            f'The extra "{extra}" is not installed. In the folder of Rashomon Lab, run: '
            f'pip install ".[{extra}]"'
        )
