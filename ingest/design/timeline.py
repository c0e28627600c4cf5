"""The axis that all series share, and looking back along it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.panel import Panel


@dataclass(frozen=True)
class Timeline:
    """Works on arrays in the panel's order. Looking back goes by time, within one series."""

    series: np.ndarray
    step: np.ndarray
    shares_calendar: bool
    end: int
    """The last step that windows may use."""
    notes: list[str]
    is_staggered: bool = False
    """Whether the series end at scattered times, and only the default keeps their calendar."""

    @property
    def advice(self) -> str:
        """A further sentence for an error about too few rows."""
        if not self.is_staggered:
            return ""
        return (
            " The series end at different times and are cut by date. If they are unrelated, so "
            "that one's future says nothing about another's past, add --align end."
        )

    @cached_property
    def _key(self) -> np.ndarray:
        return self.series * (int(self.step.max()) + 1) + self.step

    def _search(self, back: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that are not `back` steps after the row `back` rows up, and their `latest`."""
        key = self._key
        # Away from gaps that row is the one, and only the others need a search.
        is_found = np.zeros(len(key), bool)
        is_found[back:] = (key[back:] - key[:-back] == back) & (self.step[back:] >= back)
        rest = np.flatnonzero(~is_found)
        found = np.searchsorted(key, key[rest] - back, "right") - 1
        return rest, np.where(self.series[found] == self.series[rest], found, -1)

    def latest(self, back: int) -> np.ndarray:
        """Each row's latest row at least `back` steps earlier, or -1."""
        back = min(back, int(self.step.max()) + 1)
        rows, (rest, found) = np.arange(-back, len(self.step) - back), self._search(back)
        rows[rest] = found
        return rows

    def lagged(self, values: np.ndarray, back: int) -> np.ndarray:
        if not back:
            return values
        back = min(back, int(self.step.max()) + 1)
        earlier, (rest, found) = np.roll(values, back), self._search(back)
        is_exact = (found >= 0) & (self.step[rest] - self.step[found] == back)
        earlier[rest] = np.where(is_exact, values[found], np.nan)
        return earlier

    def last_known(self, values: np.ndarray, back: int) -> np.ndarray:
        filled = pd.Series(values).groupby(self.series).ffill().to_numpy()
        return np.append(filled, np.nan)[self.latest(back)]

    def rolling_mean(self, values: np.ndarray, back: int, length: int) -> np.ndarray:
        """Of the readings in the `length` steps that end `back` steps earlier."""
        parts = pd.DataFrame({"sum": np.nan_to_num(values), "count": 1.0 - np.isnan(values)})
        running = np.vstack([parts.groupby(self.series).cumsum(), [0, 0]])
        total, count = (running[self.latest(back)] - running[self.latest(back + length)]).T
        return total / np.where(count > 0, count, np.nan)


def line_up(panel: Panel, align: str) -> Timeline:
    """Sliding a series along the calendar would put its test dates among others' training rows."""
    has_value = ~np.isnan(panel.target)
    spans = pd.Series(panel.step[has_value]).groupby(panel.series[has_value]).agg(["min", "max"])
    starts, ends = np.sort(spans["min"]), np.sort(spans["max"])
    end, is_staggered = int(ends[-1]), False
    running = np.searchsorted(starts, ends, "right") - np.searchsorted(ends, ends)
    if align == "auto" and not _reach_the_end(starts, ends, running.max()):
        usual = int(spans["max"].mode().iloc[-1])
        if (ends == usual).mean() > 0.5:
            end = usual
        elif panel.interval.unit == "step" and _count_from_one_start(panel):
            align = "end"
        else:
            # The last few series would otherwise have a test period to themselves.
            end, is_staggered = int(ends[running * 4 >= running.max()][-1]), True
    if align != "end":
        later = (ends > end).sum()
        notes = (
            [f"Windows end where most series have ended; {later:,} run on, unused."]
            if later
            else []
        )
        return Timeline(panel.series, panel.step, True, end, notes, is_staggered)
    own_end = spans["max"].reindex(range(len(panel.series_names)), fill_value=end).to_numpy()
    step = panel.step - own_end[panel.series]
    note = "The series share no calendar and are aligned on their ends; see --align."
    return Timeline(panel.series, step - step.min(), False, int(-step.min()), [note])


def _reach_the_end(starts: np.ndarray, ends: np.ndarray, most_at_once: int) -> bool:
    """Series on one calendar come and go, but many are there on the day of the export."""
    slack = max(2, 0.1 * (ends.mean() - starts.mean()))
    at_end = (ends >= ends[-1] - slack).sum()
    return bool(at_end * 4 >= most_at_once and (at_end > 1 or most_at_once == len(ends)))


def _count_from_one_start(panel: Panel) -> bool:
    """Then a step's number is the age of its series, and not a time that the series share."""
    return bool(np.ptp(panel.step[np.diff(panel.series, prepend=-1) > 0]) == 0)
