"""What every explainer takes and gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

Predict = Callable[[np.ndarray], np.ndarray]


class NotApplicable(Exception):
    """This way of explaining does not fit this model. The message says why."""


class OtherScale(NotApplicable):
    """The model is a sum on one side of its link, and was asked for on the other."""


@dataclass(frozen=True)
class Attribution:
    values: np.ndarray
    """float64, rows by features; for interactions, rows by features by features."""
    base_value: float
    is_exact: bool
    rows: np.ndarray | None = None
    """Indices in X of the rows explained, where a slow method took only a part."""
    std_error: np.ndarray | None = None
    """Of each value, where they were sampled."""
    float32_terms: int = 0
    """How many numbers the model's library adds up in float32 for one prediction."""


def weighted_sum(parts: Iterable[tuple[float, Attribution]]) -> Attribution:
    """Shapley values are linear, so those of a bag or an ensemble follow from its parts'."""
    weights, each = zip(*parts, strict=True)
    return Attribution(
        values=np.tensordot(weights, [part.values for part in each], 1),
        base_value=float(np.dot(weights, [part.base_value for part in each])),
        is_exact=all(part.is_exact for part in each),
        rows=each[0].rows,
        float32_terms=max(part.float32_terms for part in each),
    )


Explainer = Callable[[np.ndarray, np.ndarray], Attribution]
"""Takes the rows to explain and the background rows."""
Pairs = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes the same, and gives interaction values as rows by features by features."""


def no_pairs(X: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Off the diagonal, those of a model that adds its features' effects up."""
    return np.zeros((*X.shape, X.shape[1]))
