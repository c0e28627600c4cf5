"""Calendar dates from text. The order of day, month and year is settled by the whole column."""

import re
from collections.abc import Sequence
from datetime import date, datetime

import numpy as np
from dateutil import parser  # type: ignore[import-untyped]

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read.labels import MONTHS, full_year, read_label

TRIPLE = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d\d)\.?")
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/. 年m]+(\d\d?)(?:[-/. 月]+(\d\d?))?)?[.月日]?")
COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)?")
MONTH_YEAR = re.compile(r"(\d\d?|[a-z]{3,9})[-/. ']+(\d{4}|\d\d)")
QUARTER = re.compile(r"(?P<year>\d{4})\W*q(?P<part>[1-4])|q(?P<part2>[1-4])\W*(?P<year2>\d{4})")
WEEK = re.compile(r"(\d{4})\W*w(\d\d?)")


def read_dates(texts: Sequence[str], dayfirst: bool | None) -> np.ndarray:
    """datetime64[D] of distinct lower-case texts, and NaT where one is no date."""
    triples = {n: m.groups() for n, text in enumerate(texts) if (m := TRIPLE.fullmatch(text))}
    days = np.array([None if n in triples else _date(t) for n, t in enumerate(texts)], "M8[D]")
    if triples:
        days[list(triples)] = _settle(list(triples.values()), dayfirst)
    return days


def looks_like_date(text: str) -> bool:
    return bool(TRIPLE.fullmatch(text)) or _date(text) is not None


def dates_among(header: Sequence[str]) -> list[str]:
    """Where most of a header's names are dates or periods, those names."""
    dated = [name for name in header if _names_a_time(name.strip().lower().split(" 00:00")[0])]
    return dated if len(dated) > max(5, len(header) / 2) else []


def _names_a_time(name: str) -> bool:
    # Without a full or a fiscal year, q1_12 is more likely a question of a survey.
    has_year = re.search(r"(?:19|20)\d\d(?!\.)|fy", name)
    return looks_like_date(name) or bool(has_year and read_label(name))


def _settle(triples: list[tuple[str, ...]], dayfirst: bool | None) -> np.ndarray:
    orders = {"dmy": (2, 1, 0), "mdy": (2, 0, 1)}
    if dayfirst is not None:
        del orders["mdy" if dayfirst else "dmy"]
    elif all(len(first) == len(last) == 2 for first, _, last in triples):
        orders["ymd"] = (0, 1, 2)
    readings = {
        name: np.array([_made(*(triple[n] for n in order)) for triple in triples], "M8[D]")
        for name, order in orders.items()
    }
    fewest = min(np.isnat(days).sum() for days in readings.values())
    valid = {name: days for name, days in readings.items() if np.isnat(days).sum() == fewest}
    # Month starts read the wrong way round are twelve days in January, and then a long hole.
    fill = {name: _fill(days) for name, days in valid.items()}
    likely = [name for name in valid if fill[name] * 3 > max(fill.values())]
    chosen = valid[likely[0]]
    if not fewest and {"dmy", "mdy"} <= set(likely) and (differ := chosen != valid["mdy"]).any():
        example = "/".join(triples[differ.argmax()])
        raise InputError(
            f"Dates such as {example} could have the day or the month first. "
            "Add --dayfirst or --monthfirst."
        )
    return chosen


def _fill(days: np.ndarray) -> float:
    gaps = np.diff(np.unique(days[~np.isnat(days)])).astype(float)
    return float(np.quantile(gaps, 0.25, method="lower") / gaps.mean()) if len(gaps) else 1.0


def _made(year: str, month: str | int | None, day: str | int | None) -> date | None:
    try:
        return date(full_year(year), int(month or 1), int(day or 1))
    except ValueError:
        return None


def _date(text: str) -> date | None:
    if found := YEAR_FIRST.fullmatch(text) or COMPACT.fullmatch(text):
        return _made(*found.groups())
    if found := QUARTER.fullmatch(text):
        quarter = int(found["part"] or found["part2"])
        return _made(found["year"] or found["year2"], 3 * quarter - 2, 1)
    if found := MONTH_YEAR.fullmatch(text):
        month = found[1] if found[1].isdigit() and len(found[2]) == 4 else MONTHS.month(found[1])
        return _made(found[2], month, 1) if month else None
    try:
        if found := WEEK.fullmatch(text):
            return date.fromisocalendar(int(found[1]), int(found[2]), 1)
        if any(MONTHS.month(word) for word in re.findall("[a-z]+", text)):
            day = parser.parse(text, default=datetime(1, 1, 1), ignoretz=True)
            return day.date() if day.year > 1 and day.time() == datetime.min.time() else None
    except (ValueError, OverflowError):
        return None
    return None
