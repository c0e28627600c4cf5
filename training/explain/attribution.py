"""What every explainer takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Predict = Callable[[np.ndarray], np.ndarray]


class NotApplicable(Exception):
    """This way of explaining does not fit this model. The message says why."""


@dataclass(frozen=True)
class Attribution:
    values: np.ndarray
    """float64, rows by features."""
    base_value: float
    is_exact: bool
    rows: np.ndarray | None = None
    """Places in X of the rows explained, where a slow method took only a part."""
    std_error: np.ndarray | None = None
    """Of each value, where they were sampled."""
    rounding: float = 0.0
    """How far float32 arithmetic inside the model's library can move one of its predictions."""


Explainer = Callable[[np.ndarray, np.ndarray], Attribution]
"""Takes the rows to explain and the background rows."""


def float32_rounding(largest_sum: float, terms: int) -> float:
    """A bound on the error of a float32 sum, whose roundings add up like a random walk."""
    return float(2 * np.finfo(np.float32).eps * largest_sum * np.sqrt(terms + 1))
