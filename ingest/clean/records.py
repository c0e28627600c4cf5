"""A table's cells as typed readings: one series, time and target a row, in the file's order."""

from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean import classes, screening, spellings, times
from rashomon_lab.ingest.clean.axis import Times
from rashomon_lab.ingest.clean.numerals import read_numbers
from rashomon_lab.ingest.clean.roles import Roles
from rashomon_lab.ingest.clean.screening import Column
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read.files import Table
from rashomon_lab.ingest.read.grid import whole_text

LARGEST_TARGET = 1e30
NOT_A_NUMBER = "If that means missing, name it with --missing"

Ids = dict[str, tuple[np.ndarray, pd.Index]]
"""For each id column, the rows' codes and the names that they stand for."""


@dataclass(frozen=True)
class Records:
    target_name: str
    series_names: list[str]
    series: np.ndarray
    times: Times
    row_numbers: np.ndarray
    target: np.ndarray
    covariates: dict[str, Column]
    left_out: dict[str, str]
    """The reason, by column."""
    codes: dict[float, list[str]]
    """Likely codes for missing and their columns. They are read as missing until the user says."""
    notes: list[str]
    ids: pd.DataFrame
    """By the name of each series, its value in each id column."""
    positive: str | None
    """The class that is 1 in the target, if that holds classes."""
    keys: np.ndarray | None
    clusters: np.ndarray | None


def read_records(table: Table, roles: Roles, options: DataOptions) -> Records:
    cells = table.cells
    if not options.wide:
        limits.enforce("features", len(roles.others))
    ids = {name: _read_ids(cells[name]) for name in roles.id}
    series, series_names = _join_ids(ids, len(cells))
    stamps = _read_times(cells[roles.time], series, options)
    ids, notes = _respell_ids(ids, stamps.order)
    if notes:
        series, series_names = _join_ids(ids, len(cells))
    left_out = {name: "other dates" for name in roles.others if times.is_dated(cells[name])}
    wanted = [] if options.wide and roles.target else roles.others
    columns = {
        name: _read_covariate(cells[name], table, options)
        for name in dict.fromkeys([*wanted, *roles.known])
        if name not in left_out
    }
    if roles.target:
        columns[roles.target] = _read_target(cells[roles.target], table, options)

    codes = defaultdict(list)
    for name, column in columns.items():
        if isinstance(column, pd.Categorical):
            columns[name], respelled = _respell_levels(name, column)
            notes += respelled
        elif code := screening.likely_code(column, options.real):
            if options.features_as_is and roles.target not in (None, name) and not options.wide:
                notes.append(
                    f'"{name}" has {code:.10g}, far from its other values, and is taken as it is. '
                    f"If that means missing, add --missing={code:.10g}."
                )
                continue
            codes[code].append(name)
            column[column == code] = np.nan

    targets = [roles.target] if roles.target else _find_targets(columns, roles, options)
    name = targets[0] if len(targets) == 1 else options.target or "value"
    found = [columns.pop(each) for each in targets]
    target, positive, about_classes = classes.as_labels(
        found[0] if len(found) == 1 else np.concatenate(found), name, options
    )
    if roles.key and len(targets) > 1:
        raise InputError("--key names one row, and --wide makes several of each. Drop one.")
    rows = cells.index.to_numpy()
    parts = _parts_of_names(ids, series, len(series_names))
    if len(targets) > 1:
        parts = parts.iloc[np.tile(np.arange(len(parts)), len(targets))]
        parts = parts.assign(series=np.repeat(targets, len(series_names)))
        limits.enforce("rows", len(target))
        again = np.tile(np.arange(len(cells)), len(targets))
        series = series[again] + np.repeat(np.arange(len(targets)), len(cells)) * len(series_names)
        series_names = [f"{s} / {t}" if roles.id else t for t in targets for s in series_names]
        stamps = stamps.take(again)
        rows, columns = rows[again], {name: column[again] for name, column in columns.items()}
    elif not roles.id:
        series_names = targets
    return Records(
        name,
        series_names,
        series,
        stamps,
        rows,
        target,
        columns,
        left_out,
        codes,
        [*about_classes, *notes],
        parts.set_axis(series_names),
        positive,
        _read_keys(cells[roles.key]) if roles.key else None,
        _read_ids(cells[roles.cluster], "its cluster")[0] if roles.cluster else None,
    )


def _read_times(columns: pd.DataFrame, series: np.ndarray, options: DataOptions) -> Times:
    if columns.columns.empty:
        return Times(np.arange(len(series)), None)
    try:
        return times.read_times(columns, series, options)
    except InputError as error:
        if options.time or not options.features_as_is:
            raise
        raise InputError(f"{error} If the rows have no time, add --timeless.") from None


def _read_keys(column: pd.Series) -> np.ndarray:
    codes, levels = _read_ids(column, "it")
    if (is_repeat := pd.Index(codes).duplicated()).any():
        raise InputError(
            f"--key needs a name for each row, but row {column.index[is_repeat][0]} repeats "
            f'"{levels[codes[is_repeat][0]]}" in "{column.name}". For rows that belong together, '
            "use --cluster."
        )
    return levels.to_numpy(object)[codes]


def _read_ids(column: pd.Series, named: str = "its series") -> tuple[np.ndarray, pd.Index]:
    """Codes in the order of the names, so that the order of the rows changes nothing."""
    if column.hasnans:
        raise InputError(
            f'Row {column.isna().idxmax()} has nothing in "{column.name}", which names {named}. '
            "Fill it in, or remove the row."
        )
    codes, distinct = column.factorize()
    ranks, levels = whole_text(pd.Series(distinct)).factorize(sort=True)
    return ranks[codes], levels


def _join_ids(ids: Ids, n_rows: int) -> tuple[np.ndarray, list[str]]:
    series, labels = np.zeros(n_rows, np.int64), [""]
    for index, (codes, levels) in enumerate(ids.values()):
        series, pairs = pd.factorize(series * len(levels) + codes, sort=True)
        parts = levels.tolist()
        labels = [
            f"{labels[before]} / {parts[own]}" if index else parts[own]
            for before, own in zip(*np.divmod(pairs, len(parts)), strict=True)
        ]
    return series, names.unique(labels)


def _parts_of_names(ids: Ids, series: np.ndarray, count: int) -> pd.DataFrame:
    a_row = np.zeros(count, int)
    a_row[series] = np.arange(len(series))
    return pd.DataFrame(
        {name: list(of[codes[a_row]]) for name, (codes, of) in ids.items()}, range(count)
    )


def _respell_ids(ids: Ids, time: np.ndarray) -> tuple[Ids, list[str]]:
    """There are notes only if some spellings became one."""
    usual = [spellings.usual_spellings(*each) for each in ids.values()]
    if all((each == np.arange(len(each))).all() for each in usual):
        return ids, []
    usual = spellings.keep_apart([codes for codes, _ in ids.values()], usual, time)
    respelled, notes = {}, []
    for (name, (codes, levels)), each in zip(ids.items(), usual, strict=True):
        respelled[name] = spellings.respell(codes, levels, each)
        notes += spellings.describe(name, levels, each)
    return respelled, notes


def _respell_levels(name: str, column: pd.Categorical) -> tuple[pd.Categorical, list[str]]:
    codes, levels = column.codes.astype(np.int64), column.categories
    usual = spellings.usual_spellings(codes, levels)
    if not (notes := spellings.describe(name, levels, usual)):
        return column, []
    return pd.Categorical.from_codes(*spellings.respell(codes, levels, usual)), notes


def _read_target(column: pd.Series, table: Table, options: DataOptions) -> Column:
    if column.dtype.kind == "M":
        raise InputError(f'The target "{column.name}" holds dates. Choose a column of numbers.')
    numbers = read_numbers(column, table, options)
    is_text = len(numbers.words) * 2 > column.count()
    if len(numbers.words) and options.task != "regression":
        # A class may be called "none" or "unknown". Beside two others, such a word is missing.
        labels = column.mask(column.isin(options.missing))
        if labels.nunique() > 2:
            labels = labels.where(
                labels.index.isin(numbers.words.index) | ~np.isnan(numbers.values)
            )
        is_asked = options.task or options.positive is not None
        if is_text or is_asked or labels.nunique() == 2:
            return _as_text(labels)
    numbers.refuse_words("Choose a numeric --target." if is_text else f"{NOT_A_NUMBER}.")
    if np.isnan(numbers.values).all():
        raise InputError(f'The target "{column.name}" has no values.')
    if (is_vast := np.abs(numbers.values) > LARGEST_TARGET).any():
        raise InputError(
            f'Row {column.index[is_vast][0]} has {column[is_vast].iloc[0]} in "{column.name}", '
            f"too large for the models. {NOT_A_NUMBER}; or use a larger unit."
        )
    return numbers.values


def _read_covariate(column: pd.Series, table: Table, options: DataOptions) -> Column:
    numbers = read_numbers(column, table, options)
    if not len(numbers.words):
        return numbers.values
    # Many numbers and a stray word are a measurement, and coding it as text would ruin it.
    if len(pd.unique(numbers.values)) > max(10, 4 * numbers.words.nunique()):
        numbers.refuse_words(f"{NOT_A_NUMBER}; or leave the column out with --ignore.")
    return _as_text(column.mask(column.isin(options.missing)))


def _as_text(column: pd.Series) -> pd.Categorical:
    codes, levels = column.factorize(sort=True)
    if pc.call_function("string_is_ascii", [pa.array(levels)]).false_count == 0:
        return pd.Categorical.from_codes(codes, levels.astype(object))
    # An accent can be stored in two ways that look the same.
    same, levels = levels.map(lambda level: normalize("NFC", level)).factorize(sort=True)
    return pd.Categorical.from_codes(np.append(same, -1)[codes], levels)


def _find_targets(columns: dict[str, Column], roles: Roles, options: DataOptions) -> list[str]:
    numeric = [
        name
        for name, column in columns.items()
        if isinstance(column, np.ndarray) and name not in roles.known and not np.isnan(column).all()
    ]
    numeric = [name for name in numeric if not _numbers_rows(columns[name])] or numeric
    if not numeric:
        raise InputError("No column but the time holds numbers, so there is nothing to forecast.")
    if options.target and get_close_matches(options.target, numeric, 1, 0.8):
        names.find(options.target, numeric, "--target")
    if len(numeric) > 1 and not options.wide:
        raise InputError(
            f"Name the column to forecast with --target: one of {names.listing(numeric, 12)}. "
            "If each is a series of its own, add --wide."
        )
    return numeric


def _numbers_rows(column: Column) -> bool:
    return bool(column[0] in (0, 1) and (np.diff(column) == 1).all())
