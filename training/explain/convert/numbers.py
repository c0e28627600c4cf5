"""What the converters share: tables as float64, and probabilities as log-odds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit

from rashomon_lab.training.explain.attribution import NotApplicable

LEAST_PROBABILITY = 1e-6
"""A forest can be certain, and the log-odds of that would be infinite."""


def as_numbers(
    table: Any, levels: Mapping[int, Any] | None = None, absent: float = 0.0
) -> np.ndarray:
    """Columns with `levels` become their codes, and cells that a sparse table omits, `absent`."""
    if sparse.issparse(table):
        cells, numbers = table.tocoo(), np.full(table.shape, absent)
        numbers[cells.row, cells.col] = cells.data
        return numbers
    if levels:
        table = table.copy(deep=False)
        for i, known in levels.items():
            codes = pd.Index(known).get_indexer(table.iloc[:, i].astype(object))
            table.isetitem(i, np.where(codes < 0, np.nan, codes))
    try:
        if isinstance(table, pd.DataFrame):
            return table.astype(np.float64, copy=False).to_numpy()
        return np.asarray(table, np.float64)
    except (TypeError, ValueError) as error:
        raise NotApplicable(f"the model's input is not all numbers ({error})") from error


def log_odds(probability: np.ndarray) -> np.ndarray:
    bound = -logit(LEAST_PROBABILITY)
    return np.clip(logit(np.clip(np.asarray(probability, np.float64), 0, 1)), -bound, bound)
