"""The statistics, written the slow and plain way with SciPy."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

MEANS = ["mean_spearman", "mean_kendall", "mean_jaccard"]


def ranks(values):
    return stats.rankdata([-float(f"{value:.11e}") for value in values])


def agreement(a, b):
    """Spearman, Kendall and Jaccard of two vectors of importances."""
    a, b = ranks(a), ranks(b)
    k = max(1, round(0.3 * len(a)))
    either = np.sum((a <= k) | (b <= k))
    jaccard = np.sum((a <= k) & (b <= k)) / either if either else np.nan
    with warnings.catch_warnings(action="ignore"):
        return [stats.spearmanr(a, b)[0], stats.kendalltau(a, b)[0], jaccard]


def mean(rows):
    """Of each of the three, where it is defined."""
    return pd.DataFrame(list(rows), columns=MEANS, dtype=float).mean().to_numpy()


def assert_close(found, expected, tolerance=1e-9):
    np.testing.assert_allclose(
        np.asarray(found, float), np.asarray(expected, float), rtol=0, atol=tolerance
    )
