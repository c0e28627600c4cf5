"""The time step, and each row's place on an axis of such steps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.times import Times
from rashomon_lab.ingest.errors import InputError

SECOND = 1_000_000
HOUR, DAY, WEEK = 3600 * SECOND, 86_400 * SECOND, 604_800 * SECOND
UNITS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": 60 * SECOND, "second": SECOND}
MONTH = 30.44 * DAY
LONGEST_HOLIDAY = 2
"""More working days than this, in a row and with no data in any series, are a gap."""


@dataclass(frozen=True)
class Step:
    unit: str
    """A key of UNITS; microsecond, trading day, month or year; or step, without dates."""
    count: int = 1
    seasons: tuple[int, ...] = ()
    """In steps, shortest first."""

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'s' * (self.count > 1)}"


def place_rows(times: Times, series: np.ndarray) -> tuple[Step, np.ndarray]:
    """The step and int64 places from 0. Nothing is built for the steps that have no row."""
    ticks = times.order.astype(np.int64)
    gaps = _gaps(ticks, series)
    if not len(gaps):
        raise InputError("No series has more than one time. Check --time and --id.")
    if times.local is None:
        size = int(np.gcd.reduce(gaps))
        return Step("step", size), (ticks - ticks.min()) // size

    # The lower quartile is the step even where many readings are absent.
    usual = float(np.quantile(gaps, 0.25, method="lower"))
    months = round(usual / MONTH)
    is_in_weeks = (gaps % WEEK == 0).all()
    if months and abs(usual - months * MONTH) < 4 * DAY and not is_in_weeks:
        step, places = _in_months(times.local, months)
    else:
        size = _fixed_size(gaps, usual)
        ticks = ticks if size < DAY else times.local.astype(np.int64)
        step, places = _in_fixed_steps(ticks, size, int(np.quantile(ticks, 0.5, method="lower")))
        if size == DAY:
            step, places = _without_closed_days(times.local, step, places)
    return step, places - places.min()


def _gaps(ticks: np.ndarray, series: np.ndarray) -> np.ndarray:
    """Between the distinct times of each series. One sort of packed numbers spares reordering."""
    elapsed = ticks - ticks.min()
    room = 2**62 // (int(series.max()) + 1)
    unit = max(1, int(np.gcd.reduce(elapsed)))
    unit *= int(elapsed.max()) // unit // room + 1  # Only a vast panel's microseconds are lost.
    packed = np.sort(series * room + elapsed // unit)
    gaps = np.diff(packed)[np.diff(packed // room) == 0]
    return gaps[gaps > 0] * unit


def _in_months(local: np.ndarray, months: int) -> tuple[Step, np.ndarray]:
    places = local.astype("M8[M]").astype(np.int64) // months
    if months % 12 == 0:
        return Step("year", months // 12), places
    return Step("month", months, (12 // months,) if 12 % months == 0 else ()), places


def _fixed_size(gaps: np.ndarray, usual: float) -> int:
    """The step that nearly all gaps are about a multiple of, though clocks may jitter."""
    middle = float(np.median(gaps[gaps < 1.5 * usual]))
    unit = next((size for size in UNITS.values() if _is_near(middle / size, 0.05)), 1)
    candidates = [round(middle / unit) * unit, int(np.gcd.reduce(gaps))]
    for size in candidates:
        if size * 8 >= usual and _is_near(gaps / size, 0.3).mean() >= 0.95:
            return size
    raise InputError(
        f"The times follow no regular step: most lie {pd.Timedelta(usual, 'us')} to "
        f"{pd.Timedelta(np.quantile(gaps, 0.75), 'us')} apart. Sum or average the rows to a "
        "regular step, or name a column that numbers them with --time."
    )


def _is_near(multiple: np.ndarray | float, slack: float) -> np.ndarray:
    return (np.round(multiple) >= 1) & (np.abs(multiple - np.round(multiple)) <= slack)


def _in_fixed_steps(ticks: np.ndarray, size: int, anchor: int) -> tuple[Step, np.ndarray]:
    unit = next((name for name, length in UNITS.items() if size % length == 0), "microsecond")
    cycles = (DAY, WEEK) if size < WEEK else (52 * WEEK,)
    seasons = tuple(cycle // size for cycle in cycles if cycle > size and cycle % size == 0)
    return Step(unit, size // UNITS.get(unit, 1), seasons), (ticks - anchor + size // 2) // size


def _without_closed_days(
    local: np.ndarray, step: Step, places: np.ndarray
) -> tuple[Step, np.ndarray]:
    """Where some weekdays never occur, neither they nor holidays are steps."""
    inverse, days = pd.factorize(local.astype("M8[D]").astype(np.int64), sort=True)
    counts = np.bincount((days + 3) % 7, minlength=7)
    is_open = counts > 0.05 * counts.max()
    if is_open.all() or len(days) < 10:
        return step, places
    dates = days.astype("M8[D]")
    skipped = np.busday_count(dates[:-1] + 1, dates[1:], weekmask=is_open)
    strides = 1 + np.where(skipped > LONGEST_HOLIDAY, skipped, 0)
    return Step("trading day", 1, (int(is_open.sum()),)), np.r_[0, strides.cumsum()][inverse]


def distinct(ascending: np.ndarray) -> np.ndarray:
    """`unique` would hash them, which slows down once its table outgrows the cache."""
    return np.append(ascending[:1], ascending[1:][ascending[1:] != ascending[:-1]])
