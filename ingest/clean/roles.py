"""Which column is the time, which the series and which the target."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean import periods, times
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read import dates, labels
from rashomon_lab.ingest.read.grid import TEXT, first_values

COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")
LONGEST_FOOTER = 10


@dataclass(frozen=True)
class Roles:
    time: list[str]
    """Empty for records that have none."""
    id: list[str]
    target: str | None
    """None where the columns' values must tell: in a wide table, or one with one numeric column."""
    known: list[str]
    others: list[str]
    """What may become a feature, `known` included."""
    key: str | None = None
    cluster: str | None = None


def assign_roles(cells: pd.DataFrame, options: DataOptions) -> Roles:
    columns = list(cells)
    given = {
        flag: names.find_all(getattr(options, flag), columns, f"--{flag}")
        for flag in ("time", "id", "known", "ignore")
    }
    if options.target and (not options.wide or names.matching(options.target, columns)):
        given["target"] = [names.find(options.target, columns, "--target")]
    for flag in ("key", "cluster", "timeless"):
        if (value := getattr(options, flag)) and not options.features_as_is:
            raise InputError(f"--{flag} is for tables of finished features: add --features-as-is.")
        if isinstance(value, str):
            given[flag] = [names.find(value, columns, f"--{flag}")]
    if options.timeless and options.time:
        raise InputError("--time names a time, and --timeless says that there is none. Drop one.")
    used: dict[str, str] = {}
    for flag, name in ((flag, name) for flag, found in given.items() for name in found):
        if used.setdefault(name, flag) != flag:
            raise InputError(f'"{name}" is given for --{used[name]} and --{flag}. Choose one.')

    free = [name for name in columns if name not in used]
    time = given["time"] or ([] if options.timeless else _find_time(cells[free]))
    _check_time(time, columns, options)
    usual_id = names.first_of(("unique_id", "item_id"), free) if time else None
    ids = given["id"] or ([usual_id] if usual_id else [])
    usual_target = None if options.wide else names.first_of(("y", "target"), free)
    target = given["target"][0] if "target" in given else usual_target
    [key], [cluster] = given.get("key", [""]), given.get("cluster", [""])
    others = [n for n in columns if n not in (*time, *ids, target, *given["ignore"], key, cluster)]
    return Roles(time, ids, target, given["known"], others, key or None, cluster or None)


def _check_time(time: list[str], columns: list[str], options: DataOptions) -> None:
    if not time and not options.features_as_is:
        raise InputError(
            f"No column holds dates; found {names.listing(columns, 12)}. Name the column of times "
            "or step numbers with --time. If the rows are records with no time, add "
            "--features-as-is."
        )
    if not time and (options.id or options.wide or options.largest):
        raise InputError(
            "With no time the rows form no series, so --id, --wide and --largest do not apply. "
            "Name a time with --time, each row with --key, or rows that belong together with "
            "--cluster."
        )
    if time and options.cluster:
        raise InputError(
            f"The rows are split by their time, {names.listing(time)}, so --cluster does not "
            "apply. Leave its column out with --ignore, or add --timeless to split at random."
        )


def stack_dated_columns(
    cells: pd.DataFrame, options: DataOptions
) -> tuple[pd.DataFrame, DataOptions]:
    """Makes long a table that has one series a row, and dates for column names."""
    dated = [] if options.time or options.timeless else dates.dates_among(list(cells))
    others = list(cells.columns.difference(dated, sort=False))
    if not dated or not others or any(times.is_dated(cells[name]) for name in others):
        return cells, options
    limits.enforce("rows", len(cells) * len(dated))
    *_, time, target = names.unique([*others, "time", options.target or "value"])
    if (cells[dated].dtypes == TEXT).any():
        cells = cells.astype(dict.fromkeys(dated, TEXT))
    long = cells.melt(others, dated, time, target, ignore_index=False).astype({time: TEXT})
    roles = {"time": (time,), "target": target, "id": options.id or (others[0],), "wide": False}
    return long, options.model_copy(update=roles)


def without_margins(
    cells: pd.DataFrame, time: str, any_label: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Drops rows of units or tickers under the header, and totals and notes under the table.

    With `any_label`, all text counts as a time.
    """
    column = cells[time]
    is_dated = times.is_dated(column)

    def is_margin(index: int) -> bool:
        cell = column.iloc[[index]]
        if cell.isna().all() or column.dtype != TEXT or any_label:
            return bool(cell.isna().all())
        # A mistyped date is no note, and is refused later.
        text = cell.iloc[0]
        if re.fullmatch(r"[\d\W]*\d[\d\W]*", text) or _is_garbled(text):
            return False
        if is_dated:
            return not (times.is_dated(cell) or labels.read_label(text))
        is_like_the_rest = _shape(text) == _shape(str(column.iloc[len(column) // 2]))
        return not (is_like_the_rest or labels.read_label(text) or labels.read_period(text))

    def has_numbers(index: int) -> bool:
        return bool(cells.iloc[index].astype(TEXT).str.fullmatch(r"[\d\W]*\d\W*").any())

    start, end = 0, len(cells)
    while start < min(3, end - 1) and is_margin(start) and not has_numbers(start):
        start += 1
    while end > max(start + 1, len(cells) - LONGEST_FOOTER) and is_margin(end - 1):
        end -= 1
    if end == len(cells) - LONGEST_FOOTER or end == start + 1:
        end = len(cells)
    dropped = [str(row) for row in (*cells.index[:start], *cells.index[end:])]
    notes = [f"Left out rows with no time above or below the data: {', '.join(dropped)}."]
    return cells.iloc[start:end], notes if dropped else []


def _shape(label: str) -> str:
    return re.sub(r"\d+", "0", label.lower())


def _is_garbled(cell: str) -> bool:
    return cell[0].isdigit() and sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _find_time(cells: pd.DataFrame) -> list[str]:
    columns = list(cells)
    dated = [name for name in columns if times.is_dated(cells[name])]
    if len(dated) > 1:
        dated = [name for name in dated if cells[name].nunique() > 1] or dated
    if len(dated) > 1:
        if usual := names.first_of(("ds", "timestamp"), dated):
            return [usual]
        raise InputError(f"{names.listing(dated)} all hold dates. Name the time with --time.")
    parts = {part: names.first_of(usual, columns) for part, usual in times.PARTS.items()}
    if dated:
        clocks = [name for name in columns if times.is_clock(cells[name])]
        counted = [name for part in ("hour", "minute") if parts["hour"] and (name := parts[part])]
        stamps = cells[dated[0]].head(1000).astype(TEXT)
        has_own_clock = stamps.str.contains(r"[1-9]\d?:\d\d").any()
        return dated + ([] if has_own_clock else clocks if len(clocks) == 1 else counted)
    if parts["year"] and parts["month"]:
        return _with_weeks(cells, [name for name in parts.values() if name])
    years = [name for name in columns if labels.is_year_name(name)]
    years.sort(key=lambda name: name != parts["year"])
    usual = names.first_of(names.TIME_NAMES, columns)
    if years and (period := _find_period(cells, years[0], usual)):
        return [years[0], period]
    if usual in (None, *years[:1]) and (labelled := _find_labels(cells)):
        return [labelled]
    if usual:
        return [usual]
    compact = [
        name
        for name in columns
        if (sample := first_values(cells[name], 100)) and all(map(COMPACT_DATE.fullmatch, sample))
    ]
    if len(compact) == 1:
        return compact
    named = [name for name in columns if len(labels.period_word(name) or "") > 1]
    return named + years if len(named + years) == 1 else []


def _with_weeks(cells: pd.DataFrame, parts: list[str]) -> list[str]:
    """A year and a month are not the whole time where each month has several weeks."""
    week = next((name for name in cells if labels.period_word(name) in ("week", "wk")), None)
    if len(parts) > 2 or not week or cells.groupby(parts)[week].nunique().median() < 4:
        return parts
    return [parts[0], week] if cells[week].nunique() > 6 else [*parts, week]


def _find_period(cells: pd.DataFrame, year: str, usual: str | None) -> str | None:
    """The column that divides the year most finely. `usual` is the time if there is none."""
    # A column such as "step" gives way only to a year with its week or its quarter.
    has_rival = usual not in (None, year) and len(labels.period_word(usual or "") or "") < 2
    found = []
    for name, column in cells.items():
        word = labels.period_word(name) or ""
        # Other single letters may as well stand for a price or a weight.
        is_named = (len(word) > 1 and word not in ("day", "doy")) or word == "q"
        if not is_named or (has_rival and name.lower() not in ("week", "wk", "quarter", "qtr")):
            continue
        if not periods.mostly(column, labels.read_period) or (word == "q" and column.nunique() > 4):
            continue
        numbers = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
        divides = column.groupby(cells[year]).nunique().median() > 1
        if divides and not periods.counts_on(cells[year].factorize(sort=True)[0], numbers):
            found.append(name)
    return max(found, key=lambda name: cells[name].nunique(), default=None)


def _find_labels(cells: pd.DataFrame) -> str | None:
    """The finest column of years with their periods."""
    found = [name for name in cells if periods.mostly(cells[name], _read_worded_label)]
    return max(found, key=lambda name: cells[name].nunique(), default=None)


def _read_worded_label(text: str) -> labels.Label | None:
    return None if times.PLAIN_NUMBER.fullmatch(text) else labels.read_label(text)
