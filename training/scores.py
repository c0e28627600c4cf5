"""The scores of a forecast. We compute them ourselves, since engines' own flatter time series."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rashomon_lab.ingest.design.window import Rows, Window

Scores = dict[str, float | None]

FEWEST_SERIES = 3
"""On fewer, a date's rank correlation is always 1 or -1."""


def score(window: Window, val: np.ndarray, test: np.ndarray) -> Scores:
    scores: Scores = {}
    for period, rows, forecast in (("val", window.val, val), ("test", window.test, test)):
        error = forecast - rows.y
        scores[f"{period}_mae"] = float(np.abs(error).mean())
        scores[f"{period}_rmse"] = float(np.sqrt(np.square(error).mean()))
        scores[f"{period}_ic"] = _information_coefficient(rows, forecast)
    return scores


def naive_scores(window: Window) -> pd.DataFrame:
    return pd.DataFrame(
        {"window_id": window.window_id, "naive": name} | score(window, val, window.test.naive[name])
        for name, val in window.val.naive.items()
    )


def near_best(scores: Mapping[str, Scores], eps: float) -> set[str]:
    """The models within eps under any metric, so that the metric can change without training.

    This only spares work. SQL decides membership, and the slack leaves the boundary to it.
    """
    chosen = set()
    for metric, sign in (("val_mae", 1), ("val_rmse", 1), ("val_ic", -1)):
        losses = {name: sign * v for name, s in scores.items() if (v := s[metric]) is not None}
        best = min(losses.values(), default=0.0)
        chosen |= {name for name, loss in losses.items() if loss <= best + abs(best) * (eps + 1e-9)}
    return chosen


def _information_coefficient(rows: Rows, forecast: np.ndarray) -> float | None:
    """The mean over dates of the rank correlation across series."""
    _, date, sizes = np.unique(rows.step, return_inverse=True, return_counts=True)
    if sizes.max() < FEWEST_SERIES:
        return None
    ranks = pd.DataFrame({"actual": rows.y, "forecast": forecast}).groupby(date).rank().to_numpy()
    a, f = (ranks - (sizes[date, None] + 1) / 2).T
    aa, ff, af = (np.bincount(date, product) for product in (a * a, f * f, a * f))
    rankable = (sizes >= FEWEST_SERIES) & (aa > 0)
    ranked = rankable & (ff > 0)
    if not ranked.any():
        return None
    # A date on which the model ranks nothing counts as 0, or a few lucky ones would decide.
    return float((af[ranked] / np.sqrt(aa * ff)[ranked]).sum() / rankable.sum())
