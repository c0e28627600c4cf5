"""Labels of years and of their numbered periods, such as FY21, Q3 and 2021-W07."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date

from dateutil import parser  # type: ignore[import-untyped]

from rashomon_lab.ingest import names

MONTHS = parser.parserinfo()
PERIODS_A_YEAR: dict[str, int | None] = {
    **dict.fromkeys(("half", "h", "semester"), 2),
    **dict.fromkeys(("quarter", "qtr", "q", "fq", "t"), 4),
    **dict.fromkeys(("month", "mnth", "mth", "mon", "mo", "m", "fm"), 12),
    **dict.fromkeys(("week", "wk", "ww", "w", "fw", "cw", "kw"), 52),
    **dict.fromkeys(("day", "doy"), 365),
    **dict.fromkeys(("period", "per", "pd", "p", "fp", "s"), None),
}
WORD = "|".join(sorted(PERIODS_A_YEAR, key=len, reverse=True))
MONTH_NAME = "|".join(name.lower() for spellings in MONTHS.MONTHS for name in spellings)
GAP = r"[\s_/.,:'’–-]*"
YEAR = (
    rf"(?:(?:(?P<fiscal>fy|f|fiscal(?: year)?)|cy|y|yr|year){GAP})?"
    r"(?P<year>[12]\d{3}|(?<!\d)\d\d)(?:[-/–](?P<until>\d\d|\d{4})(?!\d))?"
)
PERIOD = (
    rf"(?:(?:(?P<before>{WORD}){GAP})?(?P<number>\d{{1,3}}?)"
    rf"(?:st|nd|rd|th)?(?:{GAP}(?P<after>{WORD}))?|(?P<month>{MONTH_NAME})\.?)"
)
YEAR_AND_PERIOD = (
    re.compile(rf"{YEAR}(?!\d){GAP}{PERIOD}"),
    re.compile(rf"{PERIOD}{GAP}(?:of )?{YEAR}"),
)
QUALIFIER = "fiscal|fisc|financial|fin|fy|f|iso|retail|calendar|cal|accounting|epi|wm"
SUFFIX = "ofyear|number|num|nbr|no|nr|id|code|key"
YEAR_NAME = re.compile(rf"(?:{QUALIFIER})?(?:year|yr|yyyy|fy)(?:{SUFFIX})?")
PERIOD_NAME = re.compile(rf"(?:{QUALIFIER})?(?:year|yr)?({WORD})(?:{SUFFIX})?")
FISCAL_NAME = re.compile(r"fisc|financial|retail|accounting|^f[yqwmp]")


@dataclass(frozen=True)
class Label:
    year: int = 0
    number: int = 1
    per_year: int | None = None
    """How many such periods a year has, where the label's words say so."""
    is_fiscal: bool = False


def read_label(text: str) -> Label | None:
    """A year with a period. Month names are left to the reader of dates, but in a fiscal year."""
    for pattern in YEAR_AND_PERIOD:
        if not (found := pattern.fullmatch(_simple(text))) or not _spans_one_year(found):
            continue
        is_worded = found["before"] or found["after"] or found["fiscal"]
        is_plain_pair = len(found["year"]) == 4 and not (found["until"] or found["month"])
        if is_worded or (is_plain_pair and not text.isdigit()):
            return Label(full_year(found["year"]), *_period(found), _is_fiscal(found))
    return None


def read_year(text: str) -> Label | None:
    found = re.fullmatch(YEAR, _simple(text))
    if not found or not _spans_one_year(found):
        return None
    return Label(full_year(found["year"]), 1, 1, _is_fiscal(found))


def read_period(text: str) -> Label | None:
    found = re.fullmatch(PERIOD, _simple(text))
    return Label(0, *_period(found)) if found else None


def full_year(digits: str) -> int:
    """Years of two digits run up to ten years ahead, so that 1/1/55 is in the past."""
    if len(digits) != 2:
        return int(digits)
    return int(digits) + (2000 if 2000 + int(digits) <= date.today().year + 10 else 1900)


def is_year_name(column: str) -> bool:
    return bool(YEAR_NAME.fullmatch(names.plain(column)))


def is_fiscal_name(column: str) -> bool:
    return bool(FISCAL_NAME.search(names.plain(column)))


def period_word(column: str) -> str | None:
    """The key of PERIODS_A_YEAR in a column's name, such as week in fiscal_week."""
    found = PERIOD_NAME.fullmatch(names.plain(column))
    return found[1] if found else None


def _simple(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().removeprefix("'")


def _spans_one_year(found: re.Match[str]) -> bool:
    """As 2020/21 does, and 2020-03 does not."""
    return not found["until"] or (int(found["until"]) - int(found["year"])) % 100 == 1


def _is_fiscal(found: re.Match[str]) -> bool:
    return bool(found["fiscal"] or found["until"])


def _period(found: re.Match[str]) -> tuple[int, int | None]:
    if found["month"]:
        return MONTHS.month(found["month"]), 12
    return int(found["number"]), PERIODS_A_YEAR.get(found["before"] or found["after"])
