"""The time step, and each row's position on an axis of such steps."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rashomon_lab.ingest.clean.cycles import find_cycle
from rashomon_lab.ingest.errors import InputError

SECOND = 1_000_000
HOUR, DAY, WEEK = 3600 * SECOND, 86_400 * SECOND, 604_800 * SECOND
UNITS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": 60 * SECOND, "second": SECOND}
MONTH = 30.44 * DAY
LONGEST_HOLIDAY = 2
"""More working days than this, in a row and with no data in any series, are a gap."""
MOST_HOLIDAYS = 0.15
"""No calendar has a larger share of holidays, so where more days are absent they are gaps."""
RARE = 0.05


@dataclass(frozen=True)
class Step:
    unit: str
    """A key of UNITS; microsecond, trading day, half month, month or year; period, for any other
    part of a year; or step, for plain numbers."""
    count: int = 1
    seasons: tuple[int, ...] = ()
    """In steps, shortest first."""
    period_feature: str | None = None
    """The one calendar feature, where it is the period's number and not taken from a date."""
    year_starts: tuple[int, ...] = ()
    """With such a feature, the step of each year's first period. The earliest may be negative."""
    has_nominal_dates: bool = False
    """The periods' true dates are unknown, so nothing may be looked up by date, as holidays are."""

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'s' * (self.count > 1)}"

    @property
    def months(self) -> int:
        """Its length in whole months, or 0."""
        return self.count * {"month": 1, "year": 12}.get(self.unit, 0)


@dataclass(frozen=True)
class Times:
    order: np.ndarray
    """datetime64[us], in UTC where the zone is known; or int64, where there are no dates."""
    local: np.ndarray | None
    """datetime64[us] on the wall clock. None where there are no dates."""
    interval: Step | None = None
    steps: np.ndarray | None = None
    """With `interval`, for numbered periods, whose numbers say more than their dates."""
    notes: tuple[str, ...] = ()

    def take(self, rows: np.ndarray) -> "Times":
        local, steps = (None if each is None else each[rows] for each in (self.local, self.steps))
        return replace(self, order=self.order[rows], local=local, steps=steps)


def yearly_step(per_year: int) -> Step:
    """The step of which a year has so many."""
    if 12 % per_year == 0:
        return Step("month", 12 // per_year, (per_year,))
    if 52 % per_year == 0:
        return Step("week", 52 // per_year, (per_year,))
    return Step("half month" if per_year == 24 else "period", 1, (per_year,))


def number_steps(times: Times, series: np.ndarray) -> tuple[Step, np.ndarray]:
    """The step, and each row's as int64 from 0. Nothing is built for steps that have no row."""
    ticks = times.order.astype(np.int64) if times.steps is None else times.steps
    gaps = _gaps(ticks, series)
    if not len(gaps):
        raise InputError("No series has more than one time. Check --time and --id.")
    if times.interval:
        # Periods may stand for longer steps, as when quarters go by the months 3, 6, 9 and 12.
        if times.local is None or (gaps == 1).mean() > RARE:
            return times.interval, ticks
        longer, steps = number_steps(Times(times.order, times.local), series)
        return replace(longer, has_nominal_dates=times.interval.has_nominal_dates), steps
    if times.local is None:
        size = int(np.gcd.reduce(gaps))
        return Step("step", size), (ticks - ticks.min()) // size

    even = _in_even_steps(ticks, times.local, gaps)
    is_plain = even and np.ptp(gaps) <= (3 * DAY if even[0].months else 0)
    cycle = None if is_plain or gaps.min() <= 3 * DAY else _in_cycle(times.local)
    if even and cycle and even[0].unit != "day" and _have_same_gaps(even[1], cycle[1]):
        return even
    if found := cycle or even:
        return found
    low, high = (pd.Timedelta(each, "us") for each in np.quantile(gaps, [0.25, 0.75]))
    raise InputError(
        f"The times follow no regular step: most lie {low} to {high} apart. Sum or average the "
        "rows to a regular step, or name a column that numbers them with --time."
    )


def _have_same_gaps(steps: np.ndarray, others: np.ndarray) -> bool:
    return np.array_equal(np.diff(np.unique(steps)) > 1, np.diff(np.unique(others)) > 1)


def _in_even_steps(
    ticks: np.ndarray, local: np.ndarray, gaps: np.ndarray
) -> tuple[Step, np.ndarray] | None:
    # The lower quartile is the step even where many readings are absent.
    usual = float(np.quantile(gaps, 0.25, method="lower"))
    if _is_in_months(gaps, usual):
        step, steps = _in_months(local, _months_apart(gaps, round(usual / MONTH)))
    elif size := _fixed_size(gaps, usual) or _sparse_size(local):
        ticks = ticks if size < DAY else local.astype(np.int64)
        step, steps = _in_fixed_steps(ticks, size, int(np.quantile(ticks, 0.5, method="lower")))
        if size == DAY:
            step, steps = _without_closed_days(local, step, steps)
    else:
        return None
    return step, steps - steps.min()


def _is_in_months(gaps: np.ndarray, usual: float) -> bool:
    months = round(usual / MONTH)
    if not months or abs(usual - months * MONTH) >= 4 * DAY or (gaps % WEEK == 0).all():
        return False
    return bool((gaps < MONTH / 2).mean() <= RARE)


def _months_apart(gaps: np.ndarray, usual: int) -> int:
    """The usual gap, unless so many rows are absent that it is longer than the step."""
    if usual == 1:
        return 1
    lengths = np.round(gaps / MONTH).astype(np.int64)
    return int(np.gcd.reduce(lengths)) if (lengths % usual > 0).mean() > RARE else usual


def _in_cycle(local: np.ndarray) -> tuple[Step, np.ndarray] | None:
    inverse, days = _distinct_days(local)
    if not (cycle := find_cycle(days)):
        return None
    per_year, steps = cycle
    step = yearly_step(per_year)
    if per_year == 12:
        # A month of whole weeks may end in the next calendar month, so its date misleads.
        months = days[:12].astype("M8[D]").astype("M8[M]").astype(np.int64)
        first = -int(np.bincount((months - steps[:12]) % 12).argmax())
        starts = tuple(range(first, steps[-1] + 1, 12))
        step = replace(step, period_feature="month", year_starts=starts)
    return step, steps[inverse]


def _distinct_days(local: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pd.factorize(local.astype("M8[D]").astype(np.int64), sort=True)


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
    steps = local.astype("M8[M]").astype(np.int64) // months
    if months % 12 == 0:
        return Step("year", months // 12), steps
    return Step("month", months, (12 // months,) if 12 % months == 0 else ()), steps


def _fixed_size(gaps: np.ndarray, usual: float) -> int | None:
    """The step that nearly all gaps are about a multiple of, though clocks may jitter."""
    middle = float(np.median(gaps[gaps < 1.5 * usual]))
    unit = next((size for size in UNITS.values() if _is_near(middle / size, 0.05)), 1)
    candidates = [round(middle / unit) * unit, int(np.gcd.reduce(gaps))]
    for size in candidates:
        if size * 8 >= usual and _is_near(gaps / size, 0.3).mean() >= 0.95:
            return size
    return None


def _sparse_size(local: np.ndarray) -> int | None:
    """Days or weeks, where each series has few rows but all together have most of the dates."""
    _, days = _distinct_days(local)
    size = int(np.gcd.reduce(np.diff(days)))
    is_dense = size in (1, 7) and 2 * size * len(days) > np.ptp(days)
    return size * DAY if is_dense and (local.astype(np.int64) % DAY == 0).all() else None


def _is_near(multiple: np.ndarray | float, slack: float) -> np.ndarray:
    return (np.round(multiple) >= 1) & (np.abs(multiple - np.round(multiple)) <= slack)


def _in_fixed_steps(ticks: np.ndarray, size: int, anchor: int) -> tuple[Step, np.ndarray]:
    unit = next((name for name, length in UNITS.items() if size % length == 0), "microsecond")
    cycles = (DAY, WEEK) if size < WEEK else (52 * WEEK,)
    seasons = tuple(cycle // size for cycle in cycles if cycle > size and cycle % size == 0)
    return Step(unit, size // UNITS.get(unit, 1), seasons), (ticks - anchor + size // 2) // size


def _without_closed_days(
    local: np.ndarray, step: Step, steps: np.ndarray
) -> tuple[Step, np.ndarray]:
    """Where some weekdays never occur, neither they nor holidays are steps."""
    inverse, days = _distinct_days(local)
    counts = np.bincount((days + 3) % 7, minlength=7)
    is_open = counts > 0.05 * counts.max()
    if is_open.all() or len(days) < 10:
        return step, steps
    dates = days.astype("M8[D]")
    skipped = np.busday_count(dates[:-1] + 1, dates[1:], weekmask=is_open)
    is_holiday = skipped <= LONGEST_HOLIDAY
    is_holiday &= skipped[is_holiday].sum() <= max(2 * LONGEST_HOLIDAY, MOST_HOLIDAYS * len(days))
    strides = 1 + np.where(is_holiday, 0, skipped)
    return Step("trading day", 1, (int(is_open.sum()),)), np.r_[0, strides.cumsum()][inverse]


def distinct(ascending: np.ndarray) -> np.ndarray:
    """`unique` would hash them, which slows down once its table outgrows the cache."""
    return np.append(ascending[:1], ascending[1:][ascending[1:] != ascending[:-1]])
