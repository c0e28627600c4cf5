"""The user's own models."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from rashomon_lab.training.engines.candidate import Candidate, Failure, Task
from rashomon_lab.training.explain.methods import explainers_for

LIBRARIES = ("scikit-learn",)
SETTINGS = ()


def check() -> None:
    """The models are given, so their libraries are there."""


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    """No search: the job adds the user's models to every engine's."""
    yield []


def fit_own(models: Mapping[str, Any], task: Task) -> list[Candidate | Failure]:
    return [_fit(name, model, task) for name, model in models.items()]


def _fit(name: str, given: Any, task: Task) -> Candidate | Failure:
    family = type(given).__name__

    def frame(X: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(X, columns=task.features)

    try:
        model = clone(given, safe=False)
        model.fit(frame(task.X), task.y)
    except Exception as error:
        return Failure(name, family, f"{type(error).__name__}: {error}")

    def predict(X: np.ndarray) -> np.ndarray:
        return model.predict(frame(X))

    return Candidate(name, family, predict, explainers_for(model, predict, task))
