"""The commands that only read."""

import csv
import json
import signal
import sys
from collections.abc import Iterator
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from rashomon_lab import api, terminal
from rashomon_lab.cli.app import Data, Engine, Eps, Method, Out, Study, app, with_options
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.output import DEFAULT_OUT, Output

TABLE_ROWS = 1000
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@app.command()
@with_options(DataOptions)
def inspect(
    data: Data,
    as_json: Annotated[bool, typer.Option("--json", help="Print the facts as JSON.")] = False,
    out: Annotated[Path, typer.Option(hidden=True)] = DEFAULT_OUT,
    **options: Any,
) -> None:
    """Show how a file is read, without training."""
    from rashomon_lab.ingest.clean.panel import data_hash, read_panel
    from rashomon_lab.study.sources import resolve

    settings, source = resolve(data, options)
    panel = read_panel(source, settings)
    if as_json:
        typer.echo(json.dumps(panel.facts, indent=2))
        return
    for sentence in panel.notes:
        terminal.say(sentence)
    terminal.say(f"The data's hash is {data_hash(panel)}.")


@app.command()
def why(
    key: Annotated[str, typer.Argument(help="A row's --key or number, or SERIES@TIME.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print all reasons as JSON.")] = False,
    study: Study = None,
    engine: Engine = None,
    method: Method = None,
    eps: Eps = None,
    out: Out = DEFAULT_OUT,
) -> None:
    """Show one row's prediction, its leading reasons, and which of them hold."""
    found = api.open(out, study).why(key, engine=engine, method=method, eps=eps)
    if as_json:
        typer.echo(json.dumps(found.as_dict(), indent=2))
        return
    terminal.say(f"{found.key} · {found.view}", "bold")
    terminal.say(found.message)
    terminal.show_table(*found.table())


@app.command()
def sql(
    query: str,
    format: Annotated[
        Literal["table", "csv", "json"], typer.Option(help="How to print.")
    ] = "table",
    out: Out = DEFAULT_OUT,
) -> None:
    """Run a read-only query on the warehouse."""
    from rashomon_lab.warehouse import query as warehouse

    if hasattr(signal, "SIGPIPE"):  # So that `| head` ends us quietly.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with warehouse.cursor(api.open(out).out.warehouse, query) as cursor:
        columns = [column[0] for column in cursor.description]
        if format == "table":
            terminal.show_table(columns, cursor.fetchmany(TABLE_ROWS))
            if cursor.fetchone():
                terminal.note(f"These are the first {TABLE_ROWS:,} rows; --format csv gives all.")
        elif format == "csv":
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(map(_as_text, columns))
            writer.writerows(map(_as_text, row) for row in _rows(cursor))
        else:
            records = [dict(zip(columns, map(_as_json, r), strict=True)) for r in _rows(cursor)]
            typer.echo(json.dumps(records, default=str))


def _rows(cursor: Any) -> Iterator[tuple]:
    while batch := cursor.fetchmany(10_000):
        yield from batch


def _as_text(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if type(value) is str and value.startswith(FORMULA_STARTS) else value


def _as_json(value: Any) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if isfinite(value) else None
    return value


@app.command()
def report(
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also save each chart in this folder.")
    ] = None,
    format: Annotated[Literal["svg", "png", "both"], typer.Option(help="Of exports.")] = "both",
    feature: Annotated[
        str | None, typer.Option(help="Export this one, in charts that can show any feature.")
    ] = None,
    study: Study = None,
    engine: Engine = None,
    method: Method = None,
    eps: Eps = None,
    out: Out = DEFAULT_OUT,
) -> None:
    """Draw the page again, and export its charts."""
    from rashomon_lab.study.store import redraw

    lab = api.open(out, study)
    if export:
        charts = lab.charts(feature=feature, engine=engine, method=method, eps=eps)
        for file in charts.export(export, ("svg", "png") if format == "both" else (format,)):
            terminal.say(str(file))
    redraw(lab.out)
    terminal.say(f"Report: {lab.out.report}")


@app.command()
def status(out: Out = DEFAULT_OUT) -> None:
    """Show which fits are loaded, saved, missing or failed."""
    from rashomon_lab.study import inventory, store
    from rashomon_lab.warehouse.errors import WarehouseError
    from rashomon_lab.warehouse.query import connect

    output = Output.at(out)
    store.bring_up_to_date(output)
    rows = inventory.status(output)
    terminal.show_table(
        ["study", "engine", "fits loaded", "saved, not loaded", "missing", "failed"],
        [(r.study, r.engine, r.loaded, r.waiting, r.missing, len(r.failures)) for r in rows],
    )
    for row in rows:
        for failure in row.failures:
            terminal.say(f"{row.study}, {row.engine}, {failure}")
    if output.warehouse.exists():
        try:
            with connect(output.warehouse):
                terminal.say("The marts are up to date.")
        except WarehouseError as stale:
            terminal.say(str(stale))
