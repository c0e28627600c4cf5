"""Windows for records with no time: folds, of which each window tests another."""

from dataclasses import dataclass

import numpy as np

from rashomon_lab.ingest.design.splits import (
    FEWEST_SCORED_ROWS,
    FEWEST_TRAINING_ROWS,
    Cutoffs,
    Periods,
    split_tail,
)
from rashomon_lab.ingest.errors import InputError

FEWEST_FOLDS = 5


@dataclass(frozen=True)
class RandomSplits:
    """The steps are shuffled already, and rows that belong together share one."""

    step: np.ndarray
    rows: np.ndarray
    """The rows that have a label, in order of step."""
    named: np.ndarray
    """The rows that some window must test."""
    windows: int

    def choose_cutoffs(self) -> list[Cutoffs]:
        folds = max(FEWEST_FOLDS, self.windows)
        return [{"kind": "random", "folds": folds, "test": n} for n in range(self.windows)]

    def cutoffs_after(self, last: Cutoffs) -> list[Cutoffs]:
        raise InputError(
            "--append needs a time, to tell which rows are later. Run the study again with "
            "--replace."
        )

    def periods(self, cutoffs: Cutoffs) -> Periods:
        folds, tested, step = int(cutoffs["folds"]), int(cutoffs["test"]), self.step[self.rows]
        fold = np.searchsorted(step, step) * folds // len(step)
        fold = np.where(np.isin(step, self.step[self.named]), fold % self.windows, fold)
        turn = (fold - tested) % folds
        train, val, test = self.rows[turn > 1], self.rows[turn == 1], self.rows[turn == 0]
        if (
            len(train) < FEWEST_TRAINING_ROWS
            or min(len(val), len(test)) < FEWEST_SCORED_ROWS
            or 2 * split_tail(self.step[train], 1)[0] < FEWEST_TRAINING_ROWS
        ):
            raise InputError(
                f"Too few rows: {len(step):,} with a label, in {len(np.unique(step)):,} groups "
                f"that must stay together, do not fill {folds} folds. Each window needs "
                f"{FEWEST_TRAINING_ROWS} rows to train on and {FEWEST_SCORED_ROWS} in each other "
                "period. Bring more data, or use fewer --windows or a finer --cluster."
            )
        return Periods(train, val, test, np.arange(len(self.step)))
