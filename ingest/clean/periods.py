"""Finding a year and a numbered period in the time's columns, however they are spelled."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read import labels
from rashomon_lab.ingest.read.grid import TEXT, first_values, whole_text
from rashomon_lab.ingest.read.labels import Label

USUAL_COUNTS = (2, 4, 12, 13, 24, 26, 52, 53, 365, 366)
"""The last periods of the years of common calendars."""
LONGEST_YEAR = {1: 6, 2: 60, 3: 366}
"""By the number of digits that a code gives to the period."""
MOST_PERIODS = 50_000

Reader = Callable[[str], Label | None]


@dataclass(frozen=True)
class Periods:
    column: pd.Series
    """The one that holds the periods, for messages."""
    year: np.ndarray
    """Under 1000 where years are only counted."""
    number: np.ndarray
    per_year: int | None = None
    """Where the values' own words say so."""
    is_fiscal: bool = False


def find_periods(columns: pd.DataFrame, per_year: int | None, is_dated: bool) -> Periods | None:
    """None where the times are something else. `is_dated` says if the first reads as dates."""
    if any(dtype.kind not in "iuf" and dtype != TEXT for dtype in columns.dtypes):
        return None
    if columns.shape[1] > 1:
        found = _from_columns(columns)
    else:
        column = columns.iloc[:, 0]
        found = _from_codes(column, per_year) or _from_labels(column, is_dated)
    if found and any(map(labels.is_fiscal_name, columns)):
        return replace(found, is_fiscal=True)
    return found


def mostly(column: pd.Series, read: Reader) -> bool:
    sample = first_values(column)
    return 2 * sum(read(value) is not None for value in sample) > len(sample)


def is_year(column: pd.Series) -> bool:
    if all(value.isdigit() and len(value) < 4 for value in first_values(column)):
        return labels.is_year_name(str(column.name))
    return mostly(column, labels.read_year)


def last_numbers(year: np.ndarray, number: np.ndarray) -> np.ndarray:
    """The last period of each year that another year follows."""
    return pd.Series(number).groupby(year).max().to_numpy()[:-1]


def counts_on(year: np.ndarray, number: np.ndarray) -> bool:
    """Whether each year's numbers go on from the last year's, and so number the whole table."""
    spans = pd.Series(number).groupby(year).agg(["min", "max"]).to_numpy()
    return len(spans) > 1 and bool((spans[1:, 0] == spans[:-1, 1] + 1).all())


def refuse(column: pd.Series, is_bad: np.ndarray, wanted: str) -> None:
    if is_bad.any():
        row, value = column.index[is_bad.argmax()], column.iloc[is_bad.argmax()]
        found = "nothing" if pd.isna(value) else f'"{value}"'
        raise InputError(
            f'Row {row} has {found} in "{column.name}", which should be {wanted}. '
            f"Correct row {row}, or name another column with --time."
        )


def _read_each(column: pd.Series, read: Reader) -> tuple[np.ndarray, list[Label | None]]:
    """Each row's index among the distinct values, and their labels."""
    refuse(column, column.isna().to_numpy(), "a time")
    indices, distinct = column.factorize()
    return indices, [read(value) for value in whole_text(pd.Series(distinct))]


def _gather(column: pd.Series, read: Reader, wanted: str) -> Periods:
    indices, found = _read_each(column, read)
    refuse(column, np.array([each is None for each in found])[indices], wanted)
    valid = [each for each in found if each]
    kinds = np.array([each.per_year or 0 for each in valid])[indices]
    usual = int(np.bincount(kinds).argmax())
    refuse(column, (kinds != usual) & (kinds * usual > 0), "a period like those of the other rows")
    year, number = np.array([(each.year, each.number) for each in valid]).T
    is_fiscal = any(each.is_fiscal for each in valid)
    return Periods(column, year[indices], number[indices], usual or None, is_fiscal)


def _from_labels(column: pd.Series, is_dated: bool) -> Periods | None:
    sample = first_values(column)
    if all(map(str.isdigit, sample)):
        return None
    # 2010-11 may also be a month, and then other values will not be years.
    if all(map(labels.read_year, sample)) and all(_read_each(column, labels.read_year)[1]):
        return _gather(column, labels.read_year, "a year")
    if not mostly(column, labels.read_label):
        return None
    if is_dated and not all(_read_each(column, labels.read_label)[1]):
        return None
    found = _gather(column, labels.read_label, "a year with its period")
    if sample[0][4:5] == "." and not found.per_year:
        # 2021.25 and 2021.5 are fractions of a year, and 2021.1 may have been 2021.10.
        widths = whole_text(column.drop_duplicates()).str.len()
        return found if widths.nunique() == 1 and found.number.min() > 0 else None
    return found


def _from_codes(column: pd.Series, per_year: int | None) -> Periods | None:
    """Whole numbers whose last digits start again each year, as in 19904, 19911 or FY2112."""
    sample = first_values(column)
    prefix = sample[0].rstrip("0123456789") if sample else ""
    code = re.escape(prefix) + "[0-9]{1,7}"
    is_code = all(re.fullmatch(code, value) for value in sample) and not re.search(r"\d", prefix)
    if not is_code or column.hasnans or _is_counter(column):
        return None
    indices, distinct = column.factorize()
    text = whole_text(pd.Series(distinct))
    if not text.str.fullmatch(code).all():
        return None
    text = text.str.removeprefix(prefix) if prefix else text
    if text.str.len().nunique() == 2 and text.str.fullmatch(r"(19|20)\d\d[1-9]\d?").all():
        text = text.str[:4] + text.str[4:].str.pad(2, "left", "0")  # 20219 comes before 202110.
    codes = text.to_numpy(np.int64)
    if codes.min() >= 1800 and codes.max() < 2100 and labels.is_year_name(str(column.name)):
        return None
    if (days := _short_dates(text)) is not None:
        year, number = days.year.to_numpy(np.int64), days.dayofyear.to_numpy(np.int64)
        return Periods(column, year[indices], number[indices], 365)
    for digits in LONGEST_YEAR:
        year, number = np.divmod(codes, 10**digits)
        is_dated = ((year >= 1800) & (year < 2100)).all()
        if per_year:
            fits = len(str(per_year)) <= digits and _lie_within(number, per_year + 1)
        else:
            is_month_or_week = digits == 2 and is_dated and (number <= 53).mean() > 0.99
            fits = is_month_or_week or _start_again(year, number, LONGEST_YEAR[digits])
        years_apart = np.diff(np.unique(year))
        is_yearly = is_dated or 2 * (years_apart == 1).sum() >= len(years_apart)
        if fits and is_yearly and year.min() > 0:
            counted = year if is_dated or year.max() < 1000 else year - year.min() + 1
            return Periods(column, counted[indices], number[indices])
    return None


def _is_counter(column: pd.Series) -> bool:
    """More distinct values than any calendar has, which are not worth reading one by one."""
    return len(column) > MOST_PERIODS and column.head(MOST_PERIODS).is_unique


def _short_dates(codes: pd.Series) -> pd.DatetimeIndex | None:
    """190331, 190401 would be weeks of 1903 and 1904, if those years did not end so early."""
    if (codes.str.len() != 6).any() or codes.str[:4].nunique() < 3 or codes.str[4:].max() < "28":
        return None
    days = pd.DatetimeIndex(pd.to_datetime(codes, format="%y%m%d", errors="coerce"))
    return None if days.hasnans else days


def _lie_within(number: np.ndarray, last: int) -> bool:
    return bool(number.min() >= 1 and number.max() <= last)


def _start_again(year: np.ndarray, number: np.ndarray, longest: int) -> bool:
    last = int(number.max())
    if last < 2 or not _lie_within(number, longest) or len(np.unique(number)) < 0.9 * last:
        return False
    ends = last_numbers(year, number)
    if last in USUAL_COUNTS:
        return bool((ends >= last - (last > 52)).any())
    return len(ends) > 1 and bool((ends == last).all())


def _from_columns(columns: pd.DataFrame) -> Periods | None:
    years = [name for name in columns if is_year(columns[name])]
    others = [columns[name] for name in columns if name not in years]
    if len(years) != 1 or len(others) > 2:
        return None
    if not all(mostly(column, labels.read_period) for column in others):
        return None
    year = _years(columns[years[0]])
    parts = [_gather(column, labels.read_period, "the number of a period") for column in others]
    period = parts[0] if len(parts) == 1 else _nested(year.year, *parts)
    if period and counts_on(year.year, period.number):
        raise InputError(
            f'"{period.column.name}" counts on from one year to the next. '
            "Name it alone with --time."
        )
    return period and replace(period, year=year.year, is_fiscal=year.is_fiscal)


def _years(column: pd.Series) -> Periods:
    def read(text: str) -> Label | None:
        return Label(int(text)) if text.isdecimal() and len(text) < 4 else labels.read_year(text)

    found = _gather(column, read, "a year")
    distinct, is_full = np.unique(found.year), found.year >= 1000
    refuse(column, is_full != (is_full.mean() > 0.5), "a year like those of the other rows")
    # Years 1, 2 and 3 are only counted, but 98, 99, 0 and 21, 22 are short for full ones.
    if distinct[-1] < 100 and (distinct[0] >= 10 or np.diff(distinct).max(initial=0) > 30):
        full = np.array([labels.full_year(f"{year:02}") for year in range(100)])
        return replace(found, year=full[found.year])
    return found


def _nested(year: np.ndarray, outer: Periods, inner: Periods) -> Periods | None:
    """Quarter and month, or period and week. None for a month and its day."""
    named = [
        part.per_year or labels.PERIODS_A_YEAR.get(labels.period_word(str(part.column.name)) or "")
        for part in (outer, inner)
    ]
    last = inner.number.max()
    could_be_days = not 3 <= last <= 6 and last <= 31 and (last > 14 or outer.number.max() > 4)
    if 365 in named or (could_be_days and not named[1]):
        return None
    rows = pd.DataFrame({"year": year, "outer": outer.number, "inner": inner.number})
    if not rows.drop_duplicates().duplicated(["year", "inner"]).any():
        return inner
    rank, pairs = pd.factorize(outer.number * 1000 + inner.number, sort=True)
    if len(pairs) not in (12, 48, 52, 53):
        raise InputError(
            f'"{outer.column.name}" and "{inner.column.name}" do not divide every year in the same '
            "way. Name a column of dates with --time, or the year and the period within the year."
        )
    return Periods(inner.column.rename("period"), year, rank + 1)
