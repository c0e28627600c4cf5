"""Interventional Shapley values of any model, by one random order of features a background row."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.explain.attribution import Attribution, Predict

CELLS = 4_000_000
"""Of the mixed rows that are predicted at once."""


@dataclass(frozen=True)
class Mixtures:
    """The rows on the way from each background row to each of some explained rows."""

    table: np.ndarray
    rows: np.ndarray
    """Indices of those explained rows."""
    turn: np.ndarray
    """For each of them, background row and feature, the step at which it changes sides."""
    at: tuple[np.ndarray, ...]
    """For each row of `table`, its place among them, its background row and its step."""


def sample_shapley(
    predict: Predict,
    X: np.ndarray,
    background: np.ndarray,
    max_rows: int | None,
    seed: int,
    known: np.ndarray | None = None,
) -> Attribution:
    return sample_together(predict, X, background, max_rows, seed, known)[0]


def sample_together(
    predict: Predict,
    X: np.ndarray,
    background: np.ndarray,
    max_rows: int | None,
    seed: int,
    known: np.ndarray | None = None,
    shortcut: Callable[[Mixtures], np.ndarray] | None = None,
) -> list[Attribution]:
    """For a `predict` that gives a column for each of several models, which can so share work.

    Each background row turns into the explained row a feature at a time, and a feature is credited
    with the step that it makes. The steps add up to the prediction exactly. `known` holds the
    outputs for the background and then the explained rows, if the caller has them. `shortcut`
    gives what `predict` would for mixed rows, from how they were made.
    """
    rows = spread_sample(len(X), max_rows)
    (m, p), rng = background.shape, np.random.default_rng(seed)

    def outputs(table: np.ndarray) -> np.ndarray:
        return np.asarray(predict(table), np.float64).reshape(len(table), -1)

    if known is None:
        known = outputs(np.concatenate([background, X[rows]]))
    starts, ends = np.split(known.reshape(m + len(rows), -1), [m])
    values, errors = np.empty((2, len(rows), p, starts.shape[1]))
    batch = max(1, CELLS // (m * p * p))
    for first in range(0, len(rows), batch):
        part = slice(first, first + batch)
        x = X[rows[part], None]
        # Features on which the two rows agree go last, where they need no prediction.
        differs = (x != background) & ~(np.isnan(x) & np.isnan(background))
        turn = np.argsort(np.argsort(rng.random(differs.shape) - differs))
        is_mixed = np.arange(1, p + 1) < differs.sum(axis=2, keepdims=True)
        i, j, step = np.nonzero(is_mixed)
        path = np.empty((len(x), m, p + 1, starts.shape[1]))
        path[:, :, 0], path[:, :, 1:] = starts, ends[part, None, None]
        if len(i):
            mixed = np.where(turn[i, j] <= step[:, None], x[i, 0], background[j])
            mixtures = Mixtures(mixed, rows[part], turn, (i, j, step))
            path[i, j, step + 1] = shortcut(mixtures) if shortcut else outputs(mixed)
        credit = np.take_along_axis(np.diff(path, axis=2), turn[..., None], axis=2)
        values[part] = credit.mean(axis=1)
        # The scatter includes that between background rows, so this errs on the large side.
        errors[part] = credit.std(axis=1) / np.sqrt(max(m - 1, 1))
    return [
        Attribution(values[..., k], float(base), False, rows, errors[..., k])
        for k, base in enumerate(starts.mean(axis=0))
    ]
