"""Steps that have no row: whether to ask if they are zeros, and filling them in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits
from rashomon_lab.ingest.clean.axis import UNITS, Step
from rashomon_lab.ingest.clean.screening import Column

MANY, MANY_FOR_COUNTS = 0.2, 0.05
"""Shares of absent rows. Counts that go down to 1 and never to 0 are suspect sooner."""
FEWEST_ABSENT = 10
FEWEST_AGREEMENTS = 3
MONTHLY = Step("month")


@dataclass(frozen=True)
class Readings:
    """One row for each series and step that has one, ordered by series and then by step."""

    series: np.ndarray
    step: np.ndarray
    time: np.ndarray | None
    target: np.ndarray
    covariates: dict[str, Column]


def ask_about_absent(rows: Readings, holes: np.ndarray, interval: Step) -> list[str]:
    """`holes` counts the absent steps after each row but the last."""
    if holes.sum() < max(FEWEST_ABSENT, MANY_FOR_COUNTS * len(rows.step)):
        return []
    values = rows.target[~np.isnan(rows.target)]
    if (values == 0).any() or (values < 0).mean() > 0.05:
        return []
    absent = _absent_when_open(rows.step, holes, interval)
    # A series' one long outage says nothing of how its zeros are written.
    count = absent.sum() - pd.Series(absent).groupby(rows.series[1:]).max().sum()
    is_count = not (values % 1).any() and (values == 1).any()
    share = count / (count + len(rows.step))
    if count < FEWEST_ABSENT or share < (MANY_FOR_COUNTS if is_count else MANY):
        return []
    return [
        f"{holes.sum():,} of {holes.sum() + len(rows.step):,} steps have no row, and the target is "
        "never zero. Add --absent zero if a step with no row had a target of zero, as when nothing "
        "was sold, or --absent missing if its value is unknown."
    ]


def _absent_when_open(step: np.ndarray, holes: np.ndarray, interval: Step) -> np.ndarray:
    """Without the points of a season that hardly ever have a row, such as nights."""
    season = max((each for each in interval.seasons if 3 * each <= step.max()), default=1)
    counts = np.bincount(step % season, minlength=season)
    open_before = np.append(0, np.cumsum(counts > 0.05 * counts.max()))

    def open_until(end: np.ndarray) -> np.ndarray:
        return end // season * open_before[-1] + open_before[end % season]

    return open_until(step[:-1] + 1 + holes) - open_until(step[:-1] + 1)


def fill_zeros(rows: Readings, interval: Step) -> Readings:
    """Adds a zero for each absent step, from a series' first row to the table's last target.

    To stop at a series' own last row would tell the models that a sale is still to come.
    """
    end = int(rows.step[~np.isnan(rows.target)].max(initial=0))
    is_last = np.diff(rows.series, append=-1) != 0
    until = np.where(is_last, end + 1, np.minimum(np.roll(rows.step, -1), end + 1))
    counts = np.maximum(1, until - rows.step)
    limits.enforce("rows", int(counts.sum()))
    previous = np.repeat(np.arange(len(counts)), counts)
    since = np.arange(len(previous)) - (counts.cumsum() - counts)[previous]
    step, added = rows.step[previous] + since, np.flatnonzero(since)

    time = None if rows.time is None else rows.time[previous]
    if rows.time is not None and time is not None:
        time[added] = _times_of(step[added], rows.step, rows.time, interval)
    groupings = [_Grouping(rows.step, step[added], each) for each in (*interval.seasons, None)]
    covariates = {}
    for name, column in rows.covariates.items():
        values = column.codes if isinstance(column, pd.Categorical) else column
        changes = _differ(values[1:], values[:-1]) & ~is_last[:-1]
        varies = step[added] >= rows.step[1:][changes].min(initial=end + 1)
        source = previous.copy()
        for grouping in groupings:
            settled = varies & grouping.settles(values)
            source[added[settled]] = grouping.latest[settled]
        covariates[name] = column[source]
    target = np.where(since > 0, 0.0, rows.target[previous])
    return Readings(rows.series[previous], step, time, target, covariates)


class _Grouping:
    """The rows of all series by their step, or by their point of a season.

    A holiday is the same for all series, and a weekday's name on every Monday. Carried over from
    the row before, they would be wrong on just the filled rows, and so give the zeros away.
    """

    def __init__(self, step: np.ndarray, wanted: np.ndarray, season: int | None) -> None:
        size = int(max(step.max(), wanted.max(initial=0))) + 1
        group, wanted_group = (each % (season or size) for each in (step, wanted))
        keys = group * size + step
        self.order, self.wanted = np.argsort(keys, kind="stable"), wanted
        found = np.searchsorted(keys[self.order], wanted_group * size + wanted, "right") - 1
        self.latest = self.order[found]
        self.is_pair = np.diff(group[self.order]) == 0
        self.pair_steps = step[self.order][1:]
        compared = np.searchsorted(np.unique(self.pair_steps[self.is_pair]), wanted, "right")
        self.is_usable = (found >= 0) & (group[self.latest] == wanted_group)
        self.is_usable &= compared >= max(FEWEST_AGREEMENTS, season or 0)

    def settles(self, values: np.ndarray) -> np.ndarray:
        """For each wanted step, whether the rows of every group have agreed up to then."""
        ordered = values[self.order]
        disagreements = self.pair_steps[self.is_pair & _differ(ordered[1:], ordered[:-1])]
        return self.is_usable & (self.wanted < disagreements.min(initial=np.iinfo(np.int64).max))


def _differ(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return (left != right) & ~(np.isnan(left) & np.isnan(right))


def _times_of(wanted: np.ndarray, step: np.ndarray, time: np.ndarray, interval: Step) -> np.ndarray:
    """That of another series' row at the step, or else counted on from the step before."""
    steps, firsts = np.unique(step, return_index=True)
    times = time[firsts]
    if interval.unit == "half month":
        found = np.empty(len(wanted), time.dtype)
        for half in (0, 1):
            asked, known = wanted % 2 == half, steps % 2 == half
            found[asked] = _times_of(wanted[asked] // 2, steps[known] // 2, times[known], MONTHLY)
        return found
    before = np.maximum(np.searchsorted(steps, wanted, "right") - 1, 0)
    ahead, days, months = wanted - steps[before], times.astype("M8[D]"), times.astype("M8[M]")
    if length := {**UNITS, "microsecond": 1}.get(interval.unit):
        return times[before] + ahead * np.timedelta64(interval.count * length, "us")
    if interval.unit == "trading day":
        is_open = np.isin(np.arange(7), (days.astype(np.int64) + 3) % 7)
        moved = np.busday_offset(days[before], ahead, weekmask=is_open)
    elif (np.diff(months).astype(int) == np.diff(steps) * interval.months).all():
        month = months[before] + ahead * interval.months
        last_day = (month + 1).astype("M8[D]") - 1
        is_month_end = ((days + 1).astype("M8[M]") != months).all()
        moved = last_day if is_month_end else np.minimum(month + (days - months)[before], last_day)
    else:
        moved = np.interp(wanted, steps, days.astype(np.int64)).round().astype("M8[D]")
    return times[before] + np.where(ahead != 0, moved - days[before], np.timedelta64(0, "D"))
