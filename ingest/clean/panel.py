"""A file or a frame to clean series, with an account of how it was read."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.clean import absent, repeats, screening
from rashomon_lab.ingest.clean.axis import Step, number_steps
from rashomon_lab.ingest.clean.records import Records, read_records
from rashomon_lab.ingest.clean.roles import (
    Roles,
    assign_roles,
    stack_dated_columns,
    without_margins,
)
from rashomon_lab.ingest.clean.screening import Column
from rashomon_lab.ingest.errors import naming
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read.files import Source, read_table


@dataclass(frozen=True)
class Panel:
    """One row for each series and step that has one, ordered by series and then by step."""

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


def read_panel(source: Source, options: DataOptions) -> Panel:
    with naming(source):
        return _read(source, options)


def _read(source: Source, options: DataOptions) -> Panel:
    table = read_table(source, options)
    long, options = stack_dated_columns(table.cells, options)
    roles = assign_roles(long, options)
    cells, notes = without_margins(long, roles.time[0], options.ordered_labels)
    records = read_records(replace(table, cells=cells), roles, options)
    n_rows, notes = min(len(cells), len(table.cells)), [*table.notes, *notes, *records.notes]
    del table, long, cells

    interval, step = number_steps(records.times, records.series)
    if interval is records.times.interval:
        notes += records.times.notes
    elif interval.period_feature or interval.unit in ("half month", "period"):
        notes.append(f"The dates follow a pattern of {interval.seasons[0]} steps a year.")
    kept, series, series_names = _largest(records, options.largest)
    if len(series_names) < len(records.series_names):
        notes.append(
            f"Kept the {len(series_names):,} largest series: {names.listing(series_names)}."
        )
    limits.enforce("series", len(series_names))
    key = series * (step.max() + 1) + step
    order = kept[np.argsort(key[kept], kind="stable")]
    key, target = key[order], records.target[order]
    starts = np.flatnonzero(np.diff(key, prepend=-1))
    covariates = {name: column[order] for name, column in records.covariates.items()}
    questions = screening.ask_about_codes(records.codes)
    questions += (strays := _ask_about_strays(records, order, step))

    differing = repeats.conflicts(target, starts)
    is_repeated = np.diff(starts, append=len(key)) > 1
    about_clocks = repeats.advise_on_clocks(
        records.times.take(order[starts[is_repeated]]), interval
    )
    if options.duplicates == "error" and differing.sum() >= repeats.TOLERATED * len(key):
        example = _show_time(records, order[starts[differing.argmax()]])
        questions.insert(
            0,
            f"{differing.sum():,} rows repeat a time with another value, such as {_short(example)} "
            f"({differing.max() + 1:,} rows). "
            + f"{repeats.advise(key, covariates, roles.id)} {about_clocks}".rstrip(),
        )
    how = "mean" if options.duplicates == "error" else options.duplicates
    rows = order[starts]
    series, step = series[rows], step[rows]
    covariates = {
        name: repeats.collapse(column, starts, "mean" if how == "sum" else how)
        for name, column in covariates.items()
    }
    left_out = records.left_out | {
        name: reason
        for name, column in covariates.items()
        if (reason := screening.why_useless(column, series, step))
    }
    covariates = {name: column for name, column in covariates.items() if name not in left_out}

    time = None if records.times.local is None else records.times.local[rows]
    readings = absent.Readings(
        series, step, time, repeats.collapse(target, starts, how), covariates
    )
    warnings = _parts_of_target(covariates, readings.target, roles, options)
    if options.absent == "zero" and not strays:
        readings = absent.fill_zeros(readings, interval)
    holes = (np.diff(readings.step) - 1) * (np.diff(readings.series) == 0)
    if not options.absent and not options.features_as_is:
        questions += absent.ask_about_absent(readings, holes, interval)
    facts = {
        "rows": n_rows,
        "series": len(series_names),
        "first": _show_time(records, rows[records.times.order[rows].argmin()]),
        "last": _show_time(records, rows[records.times.order[rows].argmax()]),
        "step": str(interval),
        "seasons": list(interval.seasons),
        "duplicate_rows": len(key) - len(starts),
        "conflicting_rows": int(differing.sum()),
        "missing_steps": int(holes.sum()),
        "zeros_added": len(readings.step) - len(step),
        "target_missing": int(np.isnan(target).sum()),
        "target_mean": _mean(target),
        "target": records.target_name,
        "time": roles.time,
        "id": roles.id,
        "covariates": {name: _summary(column) for name, column in covariates.items()},
        "left_out": left_out,
        "series_with_duplicates": _named(series_names, series[is_repeated]),
        "series_with_gaps": _named(series_names, readings.series[1:][holes > 0]),
        "questions": questions,
    }
    notes = [*_describe(facts, how, about_clocks), *notes, *warnings]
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
        notes=notes + questions,
    )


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


def _short(time: str | int) -> str:
    return str(time).removesuffix("T00:00:00")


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


def _ask_about_strays(records: Records, rows: np.ndarray, step: np.ndarray) -> list[str]:
    return [
        f"Row {records.row_numbers[row]} has the time {_short(_show_time(records, row))}, far "
        "from all the others. Is it mistyped? Correct or remove the row."
        for row in rows[screening.stray_rows(step[rows])[:1]]
    ]


def _parts_of_target(
    covariates: dict[str, Column], target: np.ndarray, roles: Roles, options: DataOptions
) -> list[str]:
    """Columns that enter unlagged are judged once they are features."""
    numeric = {name: each for name, each in covariates.items() if isinstance(each, np.ndarray)}
    found = [] if options.features_as_is else screening.giving_away(numeric, target)
    if not found or set(found) <= set(roles.known):
        return []
    return [f"{names.listing(found)} would give the target away, so do not list them as --known."]


def _describe(facts: dict[str, Any], how: str, about_clocks: str) -> list[str]:
    def among(key: str) -> str:
        return f", in {names.listing(facts[key], 3)}" if facts["series"] > 1 else ""

    first, last = _short(facts["first"]), _short(facts["last"])
    mean = facts["target_mean"]
    ids = f" by {names.listing(facts['id'])}" if facts["id"] else ""
    notes = [
        f"Read {facts['rows']:,} rows: {facts['series']:,} series{ids}, from {first} to {last} "
        f"({names.listing(facts['time'])}), in steps of {facts['step']}.",
        f'The target "{facts["target"]}" has mean {mean:{",.6g" if abs(mean) < 1e5 else ",.0f"}} '
        f"and {facts['target_missing']:,} missing values.",
    ]
    for kind, title in (("number", "Numeric"), ("text", "Text")):
        if found := [name for name, each in facts["covariates"].items() if each["kind"] == kind]:
            notes.append(f"{title} covariates: {names.listing(found, 12)}.")
    for reason in dict.fromkeys(facts["left_out"].values()):
        found = [name for name, each in facts["left_out"].items() if each == reason]
        notes.append(f"Left out as {reason}: {names.listing(found, 12)}.")
    if facts["missing_steps"]:
        notes.append(f"Steps with no row: {facts['missing_steps']:,}{among('series_with_gaps')}.")
    if facts["duplicate_rows"]:
        notes.append(
            f"Rows that repeat a time: {facts['duplicate_rows']:,}"
            f"{among('series_with_duplicates')}; {facts['conflicting_rows']:,} differ on the "
            f"target. Each time gets the {how} of its rows. {about_clocks}".rstrip()
        )
    if facts["zeros_added"]:
        notes.append(
            f"Added {facts['zeros_added']:,} rows with a target of zero, from each series' first "
            "row to the end of the table."
            + " Their covariates are copied from rows of the same time or earlier."
            * bool(facts["covariates"])
        )
    return notes
