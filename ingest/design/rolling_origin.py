"""Windows whose training period grows, and whose test periods follow each other in time."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.axis import distinct
from rashomon_lab.ingest.clean.panel import Panel
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.design.splits import (
    FEWEST_SCORED_ROWS,
    FEWEST_TRAINING_ROWS,
    Cutoffs,
    Periods,
    split_tail,
)
from rashomon_lab.ingest.design.timeline import Timeline
from rashomon_lab.ingest.errors import InputError

BOUNDS = ("train_end", "val_start", "val_end", "test_start", "test_end")
"""Each is a step of its period."""
REPEATED = " again"
"""Marks the second pass of a time that the clock shows twice, when summer time ends."""


@dataclass(frozen=True)
class RollingOrigin:
    """Each period's labels are all known at the first forecast origin of the next."""

    panel: Panel
    timeline: Timeline
    rows: np.ndarray
    """The rows that have a label, in order of step."""
    span: int
    options: DesignOptions

    def choose_cutoffs(self) -> list[Cutoffs]:
        options = self.options
        step = self._step[: np.searchsorted(self._step, self.timeline.end, "right")]
        steps = distinct(step)
        # Unless sizes are given, the first window trains on half of the rows.
        later = int((steps >= step[len(step) // 2]).sum()) if len(step) else 0
        default = max(1, later // (options.windows + 1))
        test_size = options.test_size or default
        val_size = options.val_size or min(test_size, default)

        chosen: list[Cutoffs] = []
        for remaining in range(options.windows, 0, -1):
            if not (
                cut := self._cut(steps, len(steps) - remaining * test_size, val_size, test_size)
            ):
                raise InputError(
                    f"Too few rows: {len(step):,} with a label, over {len(steps):,} time steps, do "
                    f"not fill {options.windows} windows of {val_size:,} validation and "
                    f"{test_size:,} test steps. Each needs {FEWEST_TRAINING_ROWS} rows to train on "
                    f"and {FEWEST_SCORED_ROWS} in each other period. Bring more data, or change "
                    f"--windows, --val-size, --test-size, --horizon or --gap.{self.timeline.advice}"
                )
            chosen.append(cut)
        return chosen

    def cutoffs_after(self, last: Cutoffs) -> list[Cutoffs]:
        if not self.timeline.shares_calendar:
            raise InputError(
                "--append needs series that share a calendar, and these are aligned on their ends, "
                "which later rows move. Run the study again with --replace."
            )
        steps = distinct(self._step[self._step <= self.timeline.end])
        _, *bounds = np.searchsorted(steps, [self._step_named(last[name]) for name in BOUNDS])
        val_size, test_size = bounds[1] - bounds[0] + 1, bounds[3] - bounds[2] + 1
        starts = range(bounds[3] + 1, len(steps) - test_size + 1, test_size)
        return list(takewhile(bool, (self._cut(steps, n, val_size, test_size) for n in starts)))

    def _cut(self, steps: np.ndarray, test: int, val_size: int, test_size: int) -> Cutoffs:
        """The window whose test period starts at steps[test]. Empty if it has too few rows."""

        def known_at(index: int) -> int:
            if index <= 0:
                return 0
            return int(np.searchsorted(steps, int(steps[index]) - self.span, "right"))

        val = known_at(test) - val_size
        indices = [known_at(val) - 1, val, val + val_size - 1, test, test + test_size - 1]
        if indices[0] < 0 or not self._is_enough(steps[indices]):
            return {}
        named = zip(BOUNDS, map(self._name, steps[indices].tolist()), strict=True)
        return {"kind": "rolling_origin", **dict(named)}

    def periods(self, cutoffs: Cutoffs) -> Periods:
        bounds = np.array([self._step_named(cutoffs[name]) for name in BOUNDS])
        if not self._is_enough(bounds):
            raise InputError(
                f"The table has too few rows for the window that is tested from "
                f"{cutoffs['test_start']} to {cutoffs['test_end']}. Give the table that this "
                "window was made from, with any later rows."
            )
        train, val, test = (self.rows[part] for part in self._slices(bounds))
        return Periods(train, val, test, np.flatnonzero(self.timeline.step <= bounds[-1]))

    @cached_property
    def _step(self) -> np.ndarray:
        return self.timeline.step[self.rows]

    def _slices(self, bounds: np.ndarray) -> tuple[slice, slice, slice]:
        starts = np.searchsorted(self._step, bounds[1::2])
        stops = np.searchsorted(self._step, bounds[::2], "right")
        return slice(0, stops[0]), slice(starts[0], stops[1]), slice(starts[1], stops[2])

    def _is_enough(self, bounds: np.ndarray) -> bool:
        train, val, test = (self._step[part] for part in self._slices(bounds))
        if len(train) < FEWEST_TRAINING_ROWS or min(len(val), len(test)) < FEWEST_SCORED_ROWS:
            return False
        return 2 * split_tail(train, self.span)[0] >= FEWEST_TRAINING_ROWS

    def _name(self, step: int) -> int | str:
        """Its time or the table's own number; for series aligned on their ends, 0 at the end."""
        if not self.timeline.shares_calendar:
            return step - self.timeline.end
        if self.panel.time is None:
            return self._first_number + step * self.panel.interval.count
        time = self.panel.time[self.timeline.step == step].min()
        is_repeated = self.timeline.step[self.panel.time == time].min() < step
        return pd.Timestamp(time).isoformat() + REPEATED * bool(is_repeated)

    def _step_named(self, name: int | str) -> int:
        is_dated = self.timeline.shares_calendar and self.panel.time is not None
        if isinstance(name, int) and not is_dated:
            if not self.timeline.shares_calendar:
                return name + self.timeline.end
            return (name - self._first_number) // self.panel.interval.count
        if isinstance(name, str) and is_dated:
            time = np.datetime64(name.removesuffix(REPEATED))
            if len(steps := self.timeline.step[self.panel.time == time]):
                return int(steps.max() if name.endswith(REPEATED) else steps.min())
        raise InputError(
            f"A stored window is cut at {name}, and the table has no row there. Give the table "
            "that this window was made from, with any later rows."
        )

    @property
    def _first_number(self) -> int:
        """The table's own number for step 0."""
        return int(self.panel.facts["first"] - self.panel.step.min() * self.panel.interval.count)
