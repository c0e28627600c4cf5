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
    has_value = ~np.isnan(panel.target)
    spans = pd.Series(panel.step[has_value]).groupby(panel.series[has_value]).agg(["min", "max"])
    starts, ends = np.sort(spans["min"]), np.sort(spans["max"])
    end, notes = int(ends[-1]), []
    if align == "auto" and not _reach_the_end(starts, ends):
        usual = int(spans["max"].mode().iloc[-1])
        if (ends == usual).mean() > 0.5:
            # Sliding the few back would put their later readings among the others' training rows.
            end = usual
            notes = [f"Windows end where most series do; {(ends > end).sum():,} run on, unused."]
        else:
            align = "end"
    if align != "end":
        return Timeline(panel.series, panel.step, True, end, notes)
    own_end = spans["max"].reindex(range(len(panel.series_names)), fill_value=end).to_numpy()
    step = panel.step - own_end[panel.series]
    note = "The series share no calendar and are aligned on their ends; see --align."
    return Timeline(panel.series, step - step.min(), False, int(-step.min()), [note])


def _reach_the_end(starts: np.ndarray, ends: np.ndarray) -> bool:
    """Series on one calendar come and go, but many are there on the day of the export."""
    most_at_once = (np.arange(1, len(starts) + 1) - np.searchsorted(ends, starts)).max()
    slack = max(2, 0.1 * (ends.mean() - starts.mean()))
    at_end = (ends >= ends[-1] - slack).sum()
    return bool(at_end * 4 >= most_at_once and (at_end > 1 or most_at_once == len(ends)))
