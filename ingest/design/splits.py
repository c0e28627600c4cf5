"""Where each window's periods begin and end."""

from dataclasses import dataclass

import numpy as np

from rashomon_lab.ingest.clean.axis import distinct
from rashomon_lab.ingest.design.labels import Scaling
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.errors import InputError

FEWEST_TRAINING_ROWS = 20
FEWEST_SCORED_ROWS = 5
TAIL_SHARE = 0.15


@dataclass(frozen=True)
class Periods:
    """Slices of the labelled rows, which are in order of step."""

    train: slice
    val: slice
    test: slice


@dataclass(frozen=True)
class Split:
    """One window's rows of the panel, each period in order of step and then series."""

    train: np.ndarray
    val: np.ndarray
    test: np.ndarray
    scaling: Scaling


def cut_windows(step: np.ndarray, span: int, options: DesignOptions) -> list[Periods]:
    """Each period's labels are all known at the first forecast origin of the next."""
    steps = distinct(step)
    # Unless sizes are given, the first window trains on half of the rows.
    later = int((steps >= step[len(step) // 2]).sum()) if len(step) else 0
    default = max(1, later // (options.windows + 1))
    test_size = options.test_size or default
    val_size = options.val_size or min(test_size, default)

    def rows(start: int, stop: int) -> slice:
        first = np.searchsorted(step, steps[start])
        return slice(int(first), int(np.searchsorted(step, steps[stop - 1], "right")))

    def known_at(place: int) -> int:
        return int(np.searchsorted(steps, int(steps[place]) - span, "right")) if place > 0 else 0

    windows = []
    for remaining in range(options.windows, 0, -1):
        test = len(steps) - remaining * test_size
        val = known_at(test) - val_size
        if known_at(val) > 0:
            cut = Periods(
                rows(0, known_at(val)), rows(val, val + val_size), rows(test, test + test_size)
            )
            scored = min(each.stop - each.start for each in (cut.val, cut.test))
            head, _ = split_tail(step[cut.train], span)
            is_enough = cut.train.stop >= FEWEST_TRAINING_ROWS and 2 * head >= FEWEST_TRAINING_ROWS
            if is_enough and scored >= FEWEST_SCORED_ROWS:
                windows.append(cut)
                continue
        raise InputError(
            f"Too few rows: {len(step):,} with a label, over {len(steps):,} time steps, do not "
            f"fill {options.windows} windows of {val_size:,} validation and {test_size:,} test "
            f"steps. Each needs {FEWEST_TRAINING_ROWS} rows to train on and {FEWEST_SCORED_ROWS} "
            "in each other period. Bring more data, or change --windows, --val-size, "
            "--test-size, --horizon or --gap."
        )
    return windows


def split_tail(step: np.ndarray, span: int) -> tuple[int, int]:
    """Where the head of the training rows ends, and where their tail starts."""
    first = step[int(len(step) * (1 - TAIL_SHARE))]
    return int(np.searchsorted(step, first - span, "right")), int(np.searchsorted(step, first))
