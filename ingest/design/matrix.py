"""A window's features as the float32 matrix that every engine gets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rashomon_lab.ingest.design.features import Feature
from rashomon_lab.ingest.design.text_codes import TextCoder
from rashomon_lab.ingest.design.values import FeatureValues
from rashomon_lab.ingest.sampling import spread_sample

FLOAT32_MAX = float(np.finfo(np.float32).max)
TOLERATED_ROUNDING = 1e-3
"""As a share of a column's spread."""
OFFSET_ROWS = 10_000


@dataclass(frozen=True)
class Matrix:
    X: np.ndarray
    background: np.ndarray
    """The background rows, with the codes that test rows have for their text."""
    shown: np.ndarray
    """The explained rows, in the user's own units."""
    texts: np.ndarray
    """The levels behind the explained rows' codes."""
    offsets: np.ndarray
    """What each column of X lacks of the user's units."""
    levels: dict[int, pd.Categorical]
    """The text of all rows, by the column of X that codes it."""


def build_matrix(
    planned: list[Feature],
    features: FeatureValues,
    coder: TextCoder,
    rows: np.ndarray,
    background: np.ndarray,
    explained: np.ndarray,
) -> Matrix:
    """The training rows come first in `rows`, which `background` and `explained` index."""
    # Filled a feature at a time and turned once, since a column of rows would stride memory.
    columns = np.empty((len(planned), len(rows)), np.float32)
    reference = np.empty((len(background), len(planned)), np.float32)
    texts = np.full((len(explained), len(planned)), None, object)
    offsets = np.zeros(len(planned))
    levels = {}
    for index, feature in enumerate(planned):
        values = final = features.of(feature)[rows]
        source = (
            features.panel.covariates[feature.variable] if feature.kind == "covariate" else None
        )
        if isinstance(source, pd.Categorical):
            codes = np.nan_to_num(values, nan=-1).astype(int)
            levels[index] = pd.Categorical.from_codes(codes, source.categories)
            texts[:, index] = np.array([*source.categories, None], object)[codes[explained]]
            if feature.is_numbered:
                values = final = coder.order(values)
            else:
                values, final = coder.effects(values)
                offsets[index] = coder.y.mean()
        elif offset := float32_offset(values[: len(coder.y)]):
            values = final = values - offset
            offsets[index] = offset
        values.clip(-FLOAT32_MAX, FLOAT32_MAX, out=columns[index])
        reference[:, index] = final[background].clip(-FLOAT32_MAX, FLOAT32_MAX)
    X = np.ascontiguousarray(columns.T)
    return Matrix(X, reference, X[explained] + offsets, texts, offsets, levels)


def float32_offset(values: np.ndarray) -> float:
    """What to subtract so that float32, in which most libraries learn, keeps the values apart."""
    sample = values[spread_sample(len(values), OFFSET_ROWS)]
    sample = sample[np.abs(sample) <= FLOAT32_MAX]
    if not len(sample):
        return 0.0
    low, middle, high = np.quantile(sample, [0.25, 0.5, 0.75], method="lower")
    spread = high - low or np.ptp(sample)
    rounding = np.abs(sample.astype(np.float32) - sample)
    is_blurred = np.quantile(rounding, 0.75 if high > low else 1) > TOLERATED_ROUNDING * spread > 0
    return float(middle) if is_blurred else 0.0
