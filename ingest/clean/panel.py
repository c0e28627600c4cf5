"""A file or a frame to clean series, with an account of how it was read."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean import absent, account, repeats, screening
from rashomon_lab.ingest.clean.axis import Step
from rashomon_lab.ingest.clean.placing import place_rows
from rashomon_lab.ingest.clean.records import Records, read_records
from rashomon_lab.ingest.clean.roles import (
    Roles,
    assign_roles,
    stack_dated_columns,
    without_margins,
)
from rashomon_lab.ingest.clean.screening import Column
from rashomon_lab.ingest.errors import InputError, naming
from rashomon_lab.ingest.options import DataOptions, Layout
from rashomon_lab.ingest.read.files import Source, read_table


@dataclass(frozen=True)
class Panel:
    """One row for each series and step that has one, ordered by series and then by step.

    Records may share a step. Those with no time have shuffled ones.
    """

    target_name: str
    series_names: list[str]
    interval: Step
    series: np.ndarray
    step: np.ndarray
    time: np.ndarray | None
    """On the local wall clock. None where there are no dates, and nominal for fiscal periods."""
    target: np.ndarray
    covariates: dict[str, Column]
    known: list[str]
    facts: dict[str, Any]
    """What `inspect --json` prints. Its `questions` must be answered before any training."""
    notes: list[str]
    ids: pd.DataFrame
    """A row for each series, and a column for each id. A wide table's is called `series`."""
    layout: Layout = "series"
    positive: str | None = None
    """The class that is 1 in the target, if that holds classes."""
    keys: np.ndarray | None = None
    """The names of records: from --key, or else their row numbers."""


def read_panel(source: Source, options: DataOptions) -> Panel:
    with naming(source):
        return _read(source, options)


def _read(source: Source, options: DataOptions) -> Panel:
    table = read_table(source, options)
    long, options = stack_dated_columns(table.cells, options)
    roles = assign_roles(long, options)
    cells, notes = (
        without_margins(long, roles.time[0], options.ordered_labels) if roles.time else (long, [])
    )
    records = read_records(replace(table, cells=cells), roles, options)
    n_rows, notes = min(len(cells), len(table.cells)), [*table.notes, *notes, *records.notes]
    del table, long, cells

    placing = place_rows(records, bool(roles.time), options)
    interval, step, is_series = placing.interval, placing.step, placing.layout == "series"
    if options.absent == "zero" and (roles.key or not is_series):
        raise InputError("--absent zero adds rows to series, and these are records. Leave it out.")
    notes += [*account.describe_calendar(interval, records.times), *placing.notes]
    kept, series, series_names = _largest(records, options.largest)
    if len(series_names) < len(records.series_names):
        notes.append(
            f"Kept the {len(series_names):,} largest series: {names.listing(series_names)}."
        )
    limits.enforce("series", len(series_names))
    key = series * (step.max() + 1) + step
    order = kept[np.argsort(key[kept], kind="stable")]
    runs = repeats.find_runs(
        key[order] if is_series else np.arange(len(order)), records.target[order]
    )
    rows = order[runs.starts]
    repeated = rows[runs.lengths > 1]
    about_clocks = repeats.advise_on_clocks(records.times.take(repeated), interval)
    strays = _ask_about_strays(records, order, step)
    questions = [*screening.ask_about_codes(records.codes), *strays]
    if options.duplicates == "error" and runs.conflicts.sum() >= repeats.TOLERATED * len(order):
        question = _ask_about_repeats(records, order, runs, roles)
        questions.insert(0, f"{question} {about_clocks}".rstrip())

    usual = "mean" if records.positive is None else "first"
    how = usual if options.duplicates == "error" else options.duplicates
    covariates = {
        name: repeats.collapse(column[order], runs.starts, "mean" if how == "sum" else how)
        for name, column in records.covariates.items()
    }
    readings = absent.Readings(
        series=series[rows],
        step=step[rows],
        time=None if records.times.local is None else records.times.local[rows],
        target=repeats.collapse(records.target[order], runs.starts, how),
        covariates=covariates,
    )
    readings, useless = _without_useless(readings)
    notes += _parts_of_target(readings, roles, options)
    if options.absent == "zero" and not strays:
        readings = absent.fill_zeros(readings, interval)
    holes = (np.diff(readings.step) - 1) * (np.diff(readings.series) == 0) * is_series
    if not options.absent and not options.features_as_is:
        questions += absent.ask_about_absent(readings, holes, interval)

    facts = {
        "rows": n_rows,
        "layout": placing.layout,
        "series": len(series_names),
        "first": _show_time(records, rows[records.times.order[rows].argmin()]),
        "last": _show_time(records, rows[records.times.order[rows].argmax()]),
        "step": str(interval),
        "seasons": list(interval.seasons),
        "duplicate_rows": len(order) - len(rows),
        "conflicting_rows": int(runs.conflicts.sum()),
        "missing_steps": int(holes.sum()),
        "zeros_added": len(readings.step) - len(rows),
        "target_missing": int(np.isnan(records.target)[kept].sum()),
        "target_mean": _mean(records.target[order]),
        "target": records.target_name,
        "positive": records.positive,
        "time": roles.time,
        "id": roles.id,
        "covariates": {name: _summary(column) for name, column in readings.covariates.items()},
        "left_out": records.left_out | useless,
        "series_with_duplicates": _named(series_names, series[repeated]),
        "series_with_gaps": _named(series_names, readings.series[1:][holes > 0]),
        "questions": questions,
    }
    keys = records.keys
    if keys is None and not is_series:
        keys = records.row_numbers.astype(str).astype(object)
    return Panel(
        target_name=records.target_name,
        series_names=series_names,
        interval=interval,
        series=readings.series,
        step=readings.step,
        time=readings.time,
        target=readings.target,
        covariates=readings.covariates,
        known=roles.known,
        facts=facts,
        notes=[*account.describe(facts, how, about_clocks), *notes, *questions],
        ids=records.ids.loc[series_names].reset_index(drop=True),
        layout=placing.layout,
        positive=records.positive,
        keys=None if keys is None else keys[rows],
    )


def _without_useless(readings: absent.Readings) -> tuple[absent.Readings, dict[str, str]]:
    """Also the reason, for each covariate that is left out."""
    reasons = {
        name: reason
        for name, column in readings.covariates.items()
        if (reason := screening.why_useless(column, readings.series, readings.step))
    }
    useful = {name: each for name, each in readings.covariates.items() if name not in reasons}
    return replace(readings, covariates=useful), reasons


def _largest(records: Records, count: int | None) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The rows to keep, every row's series counted anew, and the kept series' names."""
    totals = np.bincount(records.series, np.nan_to_num(np.abs(records.target)))
    chosen = np.sort(np.argsort(-totals, kind="stable")[:count])
    codes = np.full(len(totals), -1)
    codes[chosen] = np.arange(len(chosen))
    series = codes[records.series]
    return np.flatnonzero(series >= 0), series, [records.series_names[code] for code in chosen]


def _show_time(records: Records, row: int) -> str | int:
    if records.times.local is None:
        return int(records.times.order[row])
    return str(records.times.local[row].astype("M8[s]"))


def _mean(values: np.ndarray) -> float:
    """Without the last digits, which depend on the order of the rows."""
    return float(f"{np.nanmean(values):.14g}")


def _summary(column: Column) -> dict[str, Any]:
    missing = int(pd.isna(column).sum())
    if isinstance(column, pd.Categorical):
        return {"kind": "text", "missing": missing, "levels": len(column.categories)}
    return {"kind": "number", "missing": missing, "mean": _mean(column)}


def _named(series_names: list[str], codes: np.ndarray) -> list[str]:
    return [series_names[code] for code in pd.unique(codes)[:100]]


def _ask_about_repeats(
    records: Records, order: np.ndarray, runs: repeats.Runs, roles: Roles
) -> str:
    example = account.short(_show_time(records, order[runs.starts[runs.conflicts.argmax()]]))
    covariates = {name: column[order] for name, column in records.covariates.items()}
    return (
        f"{runs.conflicts.sum():,} rows repeat a time with another value, such as {example} "
        f"({runs.conflicts.max() + 1:,} rows). {repeats.advise(runs.key, covariates, roles.id)}"
        " If each row is a record of its own, such as a loan, add --features-as-is instead."
    )


def _ask_about_strays(records: Records, rows: np.ndarray, step: np.ndarray) -> list[str]:
    return [
        f"Row {records.row_numbers[row]} has the time {account.short(_show_time(records, row))}, "
        "far from all the others. Is it mistyped? Correct or remove the row."
        for row in rows[screening.stray_rows(step[rows])[:1]]
    ]


def _parts_of_target(readings: absent.Readings, roles: Roles, options: DataOptions) -> list[str]:
    """Columns that enter unlagged are judged once they are features."""
    covariates, target = readings.covariates, readings.target
    numeric = {name: each for name, each in covariates.items() if isinstance(each, np.ndarray)}
    found = [] if options.features_as_is else screening.giving_away(numeric, target)
    if not found or set(found) <= set(roles.known):
        return []
    return [f"{names.listing(found)} would give the target away, so do not list them as --known."]


def data_hash(panel: Panel) -> str:
    """Of the values as they were read, so that a file's format and order do not change it."""
    digest = hashlib.sha256(json.dumps([panel.series_names, list(panel.covariates)]).encode())
    columns = (panel.series, panel.step, panel.time, panel.target, panel.keys)
    for column in (*columns, *panel.covariates.values()):
        if column is not None:
            digest.update(pd.util.hash_pandas_object(pd.Series(column), index=False).to_numpy())
    return digest.hexdigest()[:16]
