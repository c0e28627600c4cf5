"""The time of each row, from one column or several."""

import re
from contextlib import suppress
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean.axis import Step, Times
from rashomon_lab.ingest.clean.periods import find_periods, refuse
from rashomon_lab.ingest.clean.years import period_times
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read import dates
from rashomon_lab.ingest.read.grid import TEXT, first_values, whole_text

CLOCK = (
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?"
    r"\s*(?P<half>[ap]\.?m\.?)?|\s*(?P<half2>[ap]\.?m\.?))"
)
STAMP = (
    r"^'?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(?P<day>.*?)"
    rf"(?:(?:t|[\s,_]+(?:at )?){CLOCK}"
    r"\s*(?P<utc>z|utc|gmt)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?$"
)
RESPELLINGS = {
    "[\u00a0\u202f]": " ",
    r"^(\d{8})[t ]?(\d\d)(\d\d)(\d\d)": r"\1 \2:\3:\4",
    r" (\d\d:\d\d:\d\d(?: [a-z]+)?) (\d{4})$": r" \2 \1",
}
ZONES = {"bst": 1, "cet": 1, "cest": 2, "est": -5, "edt": -4, "cdt": -5, "cst": -6}
ZONES |= {"mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
PARTS = {
    "year": ("year", "yr", "yyyy"),
    "month": ("month", "mon", "mnth", "mo"),
    "day": ("day", "dy"),
    "hour": ("hour", "hr"),
    "minute": ("minute", "min"),
}
PLAIN_NUMBER = re.compile(r"-?\d*[.,]?\d+")
SECOND = np.timedelta64(1_000_000, "us")

Stamps = tuple[np.ndarray, np.ndarray | None]
"""Wall-clock times or step numbers, and the offsets from UTC where they are known."""


def read_times(columns: pd.DataFrame, series: np.ndarray, options: DataOptions) -> Times:
    """A time is an ordered label, a year with a numbered period, an instant or a step's number."""
    if options.ordered_labels:
        return _counted(_in_order_of_rows(columns, series), options.periods_per_year)
    if periods := find_periods(columns, options.periods_per_year, is_dated(columns.iloc[:, 0])):
        return period_times(periods, list(columns), options.periods_per_year)
    first, clocks = _join_date(columns)
    local, offset = _read_column(first, options.dayfirst)
    if local.dtype.kind == "i":
        if clocks:
            raise InputError(f'--time must start with a date or a year, and "{first.name}" is not.')
        return _counted(local, options.periods_per_year)
    if np.isnat(local).all():
        raise InputError(
            f'"{first.name}" holds neither dates nor numbered periods: row {first.index[0]} has '
            f'"{first.iloc[0]}". Name another column with --time, or add --ordered-labels if these '
            "are labels and the rows are in order of time."
        )
    refuse(first, np.isnat(local), "a date")
    if options.periods_per_year:
        raise InputError(
            f'"{first.name}" holds dates, which give their own step. Leave --periods-per-year out.'
        )
    for index, clock in enumerate(clocks):
        midnight = local if index else local.astype("M8[D]")
        local = midnight + _time_of_day(clock, 3600 // 60**index)
    if options.timezone:
        return _in_zone(local, offset, series, options.timezone)
    return Times(local if offset is None else local - offset, local)


def _counted(numbers: np.ndarray, per_year: int | None) -> Times:
    if not per_year:
        return Times(numbers, None)
    steps = numbers - numbers.min()
    steps //= max(1, np.gcd.reduce(steps))
    limits.enforce("rows", int(steps.max()) // per_year)
    starts = tuple(range(0, steps.max() + 1, per_year))
    return Times(numbers, None, Step("period", 1, (per_year,), "period_of_year", starts), steps)


def _in_order_of_rows(columns: pd.DataFrame, series: np.ndarray) -> np.ndarray:
    for _, column in columns.items():
        refuse(column, column.isna().to_numpy(), "a time")
    numbers = columns.groupby(list(columns), sort=False).ngroup()
    if (goes_back := numbers.groupby(series).diff() < 0).any():
        raise InputError(
            f"Row {goes_back.idxmax()} has a label that other rows put before the previous one of "
            "its series. For --ordered-labels, sort all the rows by time, oldest first."
        )
    return numbers.to_numpy() + 1


def is_dated(column: pd.Series) -> bool:
    """Whether most of a sample reads as dates. Plain numbers do not count."""
    if column.dtype != TEXT:
        return column.dtype.kind == "M"
    sample = first_values(column)
    others = [value for value in sample if not PLAIN_NUMBER.fullmatch(value)]
    if len(others) * 2 <= len(sample) or is_clock(column):
        return False
    days = _stamp_fields(pd.Series(others, dtype=TEXT))["day"]
    return sum(map(dates.looks_like_date, days)) * 2 > len(sample)


def is_clock(column: pd.Series) -> bool:
    sample = [value.lower() for value in first_values(column)] if column.dtype == TEXT else []
    # 18.00.00 is a time of day, and 18.01.24 a date.
    return any(re.search(r"[:hm]|\.00\.", value) for value in sample) and all(
        re.fullmatch(CLOCK, value) and not PLAIN_NUMBER.fullmatch(value) for value in sample
    )


def _join_date(columns: pd.DataFrame) -> tuple[pd.Series, list[pd.Series]]:
    """One column for the date, and those that add the time of day."""
    given = list(columns)
    parts = {part: name for part, usual in PARTS.items() if (name := names.first_of(usual, given))}
    dated = [name for name in given if is_dated(columns[name])]
    if len(given) == 1 or dated:
        first = (dated or given)[0]
        return columns[first], [columns[name] for name in given if name != first]
    if "year" not in parts:
        years = pd.to_numeric(columns[given[0]], errors="coerce")
        if not years.between(1000, 2999).all():
            return columns[given[0]], [columns[name] for name in given[1:]]
    if len(parts) < len(given):
        parts = dict(zip(PARTS, given, strict=False))
    text = {part: whole_text(columns[name]).str.lower() for part, name in parts.items()}
    joined = text["year"]
    for part in ("month", "day"):
        if part in text:
            joined = joined + "-" + text[part]
    clocks = [columns[parts[part]] for part in ("hour", "minute") if part in parts]
    return joined.rename(",".join(given)), clocks


def _read_column(column: pd.Series, dayfirst: bool | None) -> Stamps:
    refuse(column, column.isna().to_numpy(), "a time")
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        local = column.dt.tz_localize(None).to_numpy("M8[us]")
        return local, local - column.dt.tz_convert(None).to_numpy("M8[us]")
    if column.dtype.kind == "M":
        return column.to_numpy("M8[us]"), None
    if column.dtype != TEXT:
        return _from_numbers(column, column.to_numpy(np.float64))
    if not column.head(50).str.fullmatch(r"\d\d\.\d{4}").all():
        with suppress(pa.ArrowInvalid):
            return _from_numbers(column, np.asarray(pa.array(column).cast(pa.float64())))
    with suppress(pa.ArrowInvalid):
        return np.asarray(pa.array(column).cast(pa.timestamp("us"))), None
    numbers = _numbers_of_labels(column)
    return _from_text(column, dayfirst) if numbers is None else (numbers, None)


def _numbers_of_labels(column: pd.Series) -> np.ndarray | None:
    """For labels such as d_1 or Week 12: the same words in every row, and then a number."""
    found = re.fullmatch(r"([^\W\d_]\D*)\d{1,9}", column.iloc[0])
    if not found or is_dated(column):
        return None
    indices, distinct = column.factorize()
    digits = pd.Series(distinct).str.lower().str.removeprefix(found[1].lower())
    is_like = digits.str.fullmatch("[0-9]{1,9}").to_numpy(bool)
    if is_like.mean() <= 0.9:
        return None
    refuse(column, ~is_like[indices], f'a label like "{column.iloc[0]}"')
    return digits.to_numpy(np.int64)[indices]


def _from_text(column: pd.Series, dayfirst: bool | None) -> Stamps:
    indices, distinct = column.factorize()
    fields = _stamp_fields(pd.Series(distinct))
    day_indices, days = fields["day"].factorize()
    local = dates.read_dates(list(days), dayfirst)[day_indices] + _clock(fields)
    has_zone = ((fields["utc"] != "") | (fields["sign"] != "")).to_numpy(bool)
    if not has_zone.any():
        return local[indices], None
    refuse(column, ~has_zone[indices], "a time with an offset from UTC, as in the other rows")
    seconds = 3600 * _number(fields["hours"]) + 60 * _number(fields["minutes"])
    return local[indices], (np.where(fields["sign"] == "-", -seconds, seconds) * SECOND)[indices]


def _from_numbers(column: pd.Series, values: np.ndarray) -> Stamps:
    """Dates such as 20240131, years, Unix times and spreadsheet days; or else step numbers."""
    refuse(column, ~np.isfinite(values), "a time")
    low, high = values.min(), values.max()
    name = names.plain(str(column.name))
    is_date = any(word in name for word in ("date", "datum", "fecha", "stamp")) or name == "ds"
    if is_date and low > 10_000 and high < 80_000:
        return np.datetime64("1899-12-30", "us") + np.round(values * 86_400) * SECOND, None
    refuse(column, values % 1 != 0, "a date or a whole number")
    whole = values.astype(np.int64)
    digits = len(str(int(low)))
    is_year = digits == 4 and high < 2300 and (is_date or name in PARTS["year"])
    if is_year or (digits in (8, 10, 12, 14) and str(int(low))[:2] in ("18", "19", "20")):
        text = pd.Series(whole, column.index, TEXT, column.name)
        local, _ = _from_text(text.str.pad(14, "right", "0") if digits > 8 else text, None)
        if np.isnat(local).mean() < 0.01:
            return local, None
    for unit, size in (("s", 1), ("ms", 1e3), ("us", 1e6), ("ns", 1e9)):
        if low > 1e8 * size and high < 5e9 * size:
            return whole.astype(f"M8[{unit}]").astype("M8[us]"), np.zeros(len(whole), "m8[us]")
    return whole, None


def _time_of_day(column: pd.Series, unit: int) -> np.ndarray:
    """From a clock such as 18:00, or a count of `unit` seconds."""
    indices, distinct = whole_text(column).str.lower().factorize(use_na_sentinel=False)
    text = pd.Series(distinct).fillna("")
    fields = _fields(text, rf"^(?:.* )?{CLOCK}$")
    counts = pd.to_numeric(text.where(text.str.isdigit())).to_numpy(np.float64, na_value=np.nan)
    if unit == 3600 and (counts >= 100).any():  # As in 930 and 1745.
        counts = counts // 100 + counts % 100 / 60
    counted = np.round(np.where(counts * unit <= 86_400, counts, np.nan) * unit) * SECOND
    spans = np.where(fields["hour"] != "", _clock(fields), counted)[indices]
    refuse(column, np.isnat(spans), "a time of day")
    return spans


def _stamp_fields(text: pd.Series) -> dict[str, pd.Series]:
    text = text.str.lower()
    for spelling, usual in RESPELLINGS.items():
        text = text.str.replace(spelling, usual, regex=True)
    if text.str.endswith("t").any():
        for name, hours in ZONES.items():
            text = text.str.replace(f" {name}$", f" {hours:+03}", regex=True)
    return _fields(text, STAMP)


def _fields(text: pd.Series, pattern: str) -> dict[str, pd.Series]:
    found = pc.call_function("extract_regex", [pa.array(text)], pc.ExtractRegexOptions(pattern))
    return {
        field.name: pd.Series(pd.arrays.ArrowStringArray(part.fill_null("")))
        for field, part in zip(found.type, found.flatten(), strict=True)
    }


def _number(text: pd.Series) -> np.ndarray:
    return np.asarray(pa.array("0" + text.str.replace(",", ".")).cast(pa.float64()))


def _clock(fields: dict[str, pd.Series]) -> np.ndarray:
    hour, minute, second = (_number(fields[part]) for part in ("hour", "minute", "second"))
    half = fields["half"] + fields["half2"]
    hour = np.where(half != "", hour % 12 + 12 * half.str.startswith("p").to_numpy(bool), hour)
    is_valid = (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(is_valid, 3600 * hour + 60 * minute + second, np.nan) * SECOND


def _in_zone(local: np.ndarray, offset: np.ndarray | None, series: np.ndarray, name: str) -> Times:
    try:
        zone = ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f'There is no time zone "{name}". Use a name like Europe/Paris.') from None
    if offset is not None:
        there = pd.DatetimeIndex(local - offset, tz="UTC").tz_convert(zone)
        return Times(local - offset, there.tz_localize(None).to_numpy("M8[us]"))
    # The hour that comes twice is in summer time the first time that a series has it.
    is_newest_first = (np.diff(local) < np.timedelta64(0)).mean() > 0.5
    rows = pd.DataFrame({"series": series, "local": local})
    is_first = ~rows.duplicated(keep="last" if is_newest_first else "first").to_numpy()
    there = pd.DatetimeIndex(local).tz_localize(zone, ambiguous=is_first, nonexistent="NaT")
    is_daily = (local == local.astype("M8[D]")).all()
    if there.hasnans and not is_daily:
        raise InputError(
            f"Clocks in {name} skipped {pd.Timestamp(local[there.isna()][0])}, so the times are "
            "not that zone's wall clock. Leave --timezone out, or give the times offsets."
        )
    return Times(local if is_daily else there.tz_convert(None).to_numpy("M8[us]"), local)
