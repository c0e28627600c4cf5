"""The calendar that numbered periods follow, and so their steps and dates."""

from dataclasses import replace
from datetime import date

import numpy as np

from rashomon_lab.ingest.clean.axis import Step, Times, yearly_step
from rashomon_lab.ingest.clean.periods import USUAL_COUNTS, Periods, last_numbers, refuse
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read import labels

WEEKS, DAYS = 52, 365
KINDS = {1: "years", 2: "half years", 4: "quarters", 12: "months", WEEKS: "weeks", DAYS: "days"}
FEATURES = {4: "quarter", 12: "month", WEEKS: "week_of_year"}


def period_times(periods: Periods, names: list[str], given: int | None) -> Times:
    """`names` are those of the time's columns, and `given` is the user's --periods-per-year."""
    word = labels.period_word(str(periods.column.name))
    named = labels.PERIODS_A_YEAR.get(word or "")
    if periods.number.min() == 0 and periods.number.max() < 13 and named != WEEKS:
        periods = _counted_from_one(periods)
    per_year = _usual_length(given or periods.per_year or _count_periods(periods, named))
    kind = KINDS.get(per_year, "periods")
    lowest, highest = int(per_year != WEEKS), per_year + (per_year in (WEEKS, DAYS))
    is_outside = (periods.number < lowest) | (periods.number > highest)
    refuse(periods.column, is_outside, f"one of the {highest} {kind} of a year")

    year, number = _calendar_years(periods, per_year), periods.number
    years = np.arange(year.min(), year.max() + 1)
    is_dated, index = years[0] >= 1000, year - years[0]
    if per_year == WEEKS:
        is_iso = not periods.is_fiscal and _says_iso(periods, names)
        starts = _week_starts(years, index, number, is_iso)
    elif per_year == DAYS and is_dated:
        starts = (_new_year(years) - _new_year(years[0])).astype(np.int64)
        is_over = _new_year(year) + number > _new_year(year + 1)
        refuse(periods.column, is_over, "a day of that year")
    else:
        starts = (years - years[0]) * (per_year + (number.max() > per_year))
    steps = starts[index] + number - 1
    local = _dates(years[0], steps, per_year).astype("M8[us]") if is_dated else None
    if local is not None and per_year in (1, DAYS):
        return Times(local, local)

    interval = yearly_step(per_year) if is_dated else Step("period", 1, (per_year,))
    # 2021Q3, and a year with its "quarter", are the calendar's own quarters and have true months.
    says_quarter = periods.per_year == 4 or (len(names) == 2 and word in ("quarter", "qtr"))
    if not (per_year == 4 and says_quarter and is_dated and not periods.is_fiscal):
        feature = FEATURES.get(per_year, "period_of_year")
        starts_at = tuple((starts - steps.min()).tolist())
        interval = replace(interval, period_feature=feature, year_starts=starts_at)
    note = f"Read the times as {kind}, {per_year} a year."
    is_retail = per_year == WEEKS and (np.diff(starts) != _iso_weeks(years[:-1])).any()
    if is_dated and (periods.is_fiscal or is_retail or per_year not in KINDS):
        interval = replace(interval, has_nominal_dates=True)
        note += " Their dates are nominal, as if each year began in January."
    order = year * 10 ** len(str(per_year)) + number if local is None else local
    return Times(order, local, interval, steps - steps.min(), (note,))


def _counted_from_one(periods: Periods) -> Periods:
    """Months 0 to 11 and quarters 0 to 3. A lone 0 among others is refused later."""
    is_shifted = periods.number.max() in (3, 11) and not periods.per_year
    return replace(periods, number=periods.number + is_shifted)


def _usual_length(last: int) -> int:
    return {WEEKS + 1: WEEKS, DAYS + 1: DAYS}.get(last, last)


def _count_periods(periods: Periods, named: int | None) -> int:
    """From where the years end. The column's name decides only what the values leave open."""
    ends, present = last_numbers(periods.year, periods.number), np.unique(periods.number)
    last = _usual_length(int(np.sort(ends)[len(ends) // 2] if len(ends) else present[-1]))
    if len(ends) and (ends > last + (last >= WEEKS)).sum() > 1:
        last = _usual_length(int(present[-1]))
    if len(ends) == 1 or last not in USUAL_COUNTS:  # The last year may be the only full one.
        last = max(last, _usual_length(int(present[-1])))
    fills_years = len(ends) > 0 and last > 1 and np.isin(np.arange(1, last + 1), present).all()
    if named and named >= last:
        if fills_years and last in (4, 12, 13) and named != last:
            raise _in_doubt(periods, last, named)
        return named
    if fills_years and (last in USUAL_COUNTS or periods.year.min() < 1000):
        return last
    likely = next((count for count in (12, WEEKS) if last <= count), DAYS)
    if fills_years and (ends == last).all():
        raise _in_doubt(periods, last, likely)
    return likely


def _in_doubt(periods: Periods, last: int, other: int) -> InputError:
    return InputError(
        f'The periods in "{periods.column.name}" run from 1 to {last} in each year. Add '
        f"--periods-per-year {last} if they fill the year, or --periods-per-year {other} if they "
        f"are {KINDS[other]} and the rest of each year is absent."
    )


def _calendar_years(periods: Periods, per_year: int) -> np.ndarray:
    """Years that change after the last period, where the rows' order shows that they did not.

    A fiscal year may list April to March, and a calendar year may open in the ISO week 53.
    """
    year, number = periods.year, periods.number
    changes = np.flatnonzero(np.diff(number))
    for before, after in ((changes, changes + 1), (changes + 1, changes)):
        wraps = (number[before] >= per_year) & (number[after] == 1)
        years_on = year[after] - year[before]
        follows = ((number[after] == number[before] + 1) | wraps) & np.isin(years_on, (0, 1))
        if follows.sum() <= 0.75 * len(changes):
            continue
        if per_year == WEEKS:
            opened = np.unique(year[before][wraps & (years_on == 0) & (number[before] == 53)])
            late = opened[_iso_weeks(opened - 1) == 53]
            return year - (np.isin(year, late) & (number == 53))
        firsts = np.unique(number[after][follows & (years_on == 1)])
        if len(firsts) == 1 and (wraps & (years_on == 0)).any():
            return year + (number < firsts[0])
    return year


def _says_iso(periods: Periods, names: list[str]) -> bool:
    return "-W" in str(periods.column.iloc[0]) or "iso" in " ".join(names).lower()


def _iso_weeks(years: np.ndarray) -> np.ndarray:
    """How many each year has. December 28 is always in the last."""
    return np.array([date(n, 12, 28).isocalendar().week if n >= 1000 else WEEKS for n in years])


def _week_starts(
    years: np.ndarray, index: np.ndarray, number: np.ndarray, is_iso: bool
) -> np.ndarray:
    """The step of each year's week 1. The data says which years have a week 53, or a week 0."""
    has = np.zeros((len(years) + 1, 54), bool)
    has[index, number] = True
    has, has_next = has[:-1], has[1:]
    is_long = _iso_weeks(years) == 53
    if has[:, 0].any() or (has[:, 53] & ~is_long).any():
        is_long[:] = False
    elif not is_iso and has.sum() > 0.9 * np.ptp(index * WEEKS + number):
        # Where few other weeks are absent, a year that goes from week 52 to week 1 had no more.
        is_long &= ~(has[:, 52] & has_next[:, 1])
    last = WEEKS + (is_long | has[:, 53])
    # Where weeks count from 0, a year of 52 may end with week 51.
    last -= (has[:, 0] | has_next[:, 0]) & ~has[:, 52:].any(axis=1) & has[:, 51]
    return np.append(0, (last + has_next[:, 0]).cumsum()[:-1])


def _new_year(year: np.ndarray) -> np.ndarray:
    return (year - 1970).astype("M8[Y]").astype("M8[D]")


def _dates(first_year: np.ndarray, steps: np.ndarray, per_year: int) -> np.ndarray:
    """The day on which each period starts. `steps` count from the first year's first period."""
    if per_year == WEEKS:
        return np.datetime64(date.fromisocalendar(int(first_year), 1, 1)) + 7 * steps
    if per_year == DAYS:
        return _new_year(first_year) + steps
    if 12 % per_year == 0:
        return _new_year(first_year).astype("M8[M]") + steps * (12 // per_year)
    years, within = np.divmod(steps, per_year)
    return _new_year(first_year + years) + within * 364 // per_year
