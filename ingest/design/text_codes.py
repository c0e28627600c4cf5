"""Text as numbers: each level's effect on the label, learnt so that no row sees its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

FOLDS, BLOCKS_A_FOLD = 5, 10
PRIOR_ROWS = (1.0, 100.0)
"""A level's effect is shrunk as if it had further rows without any: at least and at most these."""


@dataclass(frozen=True)
class TextCoder:
    """For the rows of one window, whose training rows come first.

    The head of the training rows is cut into blocks of time, which are dealt at random into
    folds, and each fold is coded from the others. Leaving out just the row itself would rank a
    level's rows by their labels, and coding from earlier rows would tell the time. The tail, on
    which engines stop early, is coded from the head, and later rows from all training rows.
    """

    y: np.ndarray
    """What models learn, for the training rows."""
    step: np.ndarray
    groups: np.ndarray
    """Effects are measured against the mean of a row's group: its series, if those are scaled."""
    origin: np.ndarray
    """The training row whose reading was subtracted from this row's label, or -1."""
    head_end: int

    def effects(self, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every row's code to learn from or forecast with, and its level's one final code."""
        numbers, found = pd.factorize(levels)

        def learnt(source: np.ndarray, residual: np.ndarray) -> np.ndarray:
            is_known = numbers[source] >= 0
            effects = _shrunk_means(numbers[source][is_known], residual[is_known], len(found))
            return np.append(effects, np.nan)

        final = learnt(*self._lessons[-1][1:])[numbers]
        codes = final.copy()
        for rows, source, residual in self._lessons[:-1]:
            codes[rows] = learnt(source, residual)[numbers[rows]]
        # A level seen in one block only has no effect in any training row, and no model may be
        # asked about a code beyond those that it learnt from.
        training = codes[: len(self.y)]
        final = final.clip(np.nanmin(training, initial=0), np.nanmax(training, initial=0))
        codes[len(self.y) :] = final[len(self.y) :]
        return codes, final

    def order(self, levels: np.ndarray) -> np.ndarray:
        """Levels numbered from 1 as the training rows first show them, and 0 for any other."""
        numbers = pd.factorize(levels)[0]
        is_new = numbers > numbers[: len(self.y)].max()
        return np.where(numbers < 0, np.nan, np.where(is_new, 0.0, numbers + 1.0))

    @cached_property
    def _lessons(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Rows to code, the rows that code them, and those rows' labels less their means."""
        training = np.arange(len(self.y))
        head, step = training[: self.head_end], self.step[: self.head_end]
        block = np.searchsorted(step, step) * (FOLDS * BLOCKS_A_FOLD) // len(head)
        hands = np.tile(np.arange(FOLDS), (BLOCKS_A_FOLD, 1))
        fold = np.random.default_rng(0).permuted(hands, axis=1).ravel()[block]
        # A label that is a change holds its origin's label too.
        origin_fold = np.append(fold, -1)[self.origin[head]]
        pairs = [(head[fold == n], head[(fold != n) & (origin_fold != n)]) for n in range(FOLDS)]
        pairs += [(training[self.head_end :], head), (training[:0], training)]
        return [(rows, source, self._residual(source)) for rows, source in pairs]

    def _residual(self, source: np.ndarray) -> np.ndarray:
        y, groups = self.y[source], self.groups[source]
        return y - (np.bincount(groups, y) / np.bincount(groups).clip(1))[groups]


def _shrunk_means(numbers: np.ndarray, residual: np.ndarray, count: int) -> np.ndarray:
    """Shrunk by the ratio of the variance within levels to that between them (one-way ANOVA)."""
    sizes = np.bincount(numbers, minlength=count)
    sums = np.bincount(numbers, residual, minlength=count)
    n, total = sizes[sizes > 0], len(numbers)
    prior = PRIOR_ROWS[1]
    if 1 < len(n) < total:
        explained = (sums[sizes > 0] ** 2 / n).sum()
        within = (np.square(residual).sum() - explained) / (total - len(n))
        between = (explained - (len(n) - 1) * within) / (total - np.square(n).sum() / total)
        if between > 0:
            prior = float(np.clip(within / between, *PRIOR_ROWS))
    return sums / (sizes + prior)
