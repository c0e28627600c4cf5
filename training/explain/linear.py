"""Linear models, whose Shapley values need no kernel."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Linear:
    coefficients: np.ndarray
    offset: float
    is_float32: bool = False

    @property
    def float32_terms(self) -> int:
        return len(self.coefficients) + 1 if self.is_float32 else 0
