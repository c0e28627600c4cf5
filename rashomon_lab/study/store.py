"""The changes to an output folder that need no training."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rashomon_lab import terminal
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.output import Output, log
from rashomon_lab.study import checkpoints
from rashomon_lab.study.inventory import loaded_fits, status
from rashomon_lab.warehouse.database import is_current, reading
from rashomon_lab.warehouse.query import connect, records

if TYPE_CHECKING:
    from rashomon_lab.ingest.imports.stored import Stored
    from rashomon_lab.ingest.read.files import Source


def publish(out: Output) -> None:
    """Rebuild the marts, and then the page. The old page stays until the new one is whole."""
    from rashomon_lab.study.signing import check_new_windows
    from rashomon_lab.warehouse.dbt import refresh

    refresh(out.warehouse, out.dbt)
    check_new_windows(out)
    if out.may_write_report:
        _write_report(out)


def bring_up_to_date(out: Output) -> None:
    """Migrate a warehouse that an earlier version left, and rebuild its marts."""
    if not out.warehouse.is_file():
        return
    with reading(out.warehouse) as warehouse:
        if is_current(warehouse):
            return
    terminal.note(f"Another version built {out.warehouse}. Updating it, which needs no training.")
    with out.exclusive(needs_report=False):
        publish(out)


def redraw(out: Output) -> None:
    with out.exclusive():
        _write_report(out)


def _write_report(out: Output) -> None:
    from rashomon_lab.reports.page import write_report
    from rashomon_lab.study.repeating import recipes

    write_report(out.warehouse, out.report, recipes(out))
    log.info("Wrote %s", out.report)


def import_studies(
    out: Output, shap: "Source", scores: "Source", study: str | None, replace: bool, append: bool
) -> list[str]:
    from rashomon_lab.ingest.imports.shap_tables import read_import

    with out.exclusive():
        studies = read_import(
            shap, scores, study, lambda name: stored_part(out, name, "imported", replace, append)
        )
        parts = {name: {t: [rows] for t, rows in each.items()} for name, each in studies.items()}
        store_brought(out, parts, append)
    return list(studies)


def stored_part(out: Output, study: str, source: str, replace: bool, append: bool) -> "Stored":
    """What a study that is not trained here goes on from. Nothing, unless it is appended to."""
    from rashomon_lab.ingest.imports.stored import Stored
    from rashomon_lab.study.identity import name_taken

    if replace and append:
        raise InputError("Give --append or --replace, not both.")
    is_taken = loaded_fits(out, study) or checkpoints.read_plans(out.results, study)
    if not is_taken or replace:
        return Stored()
    if not append:
        raise name_taken(study, "already", "To add windows to it, give --append.")
    with connect(out.warehouse, need_marts=False) as warehouse:
        row, windows, features = (
            records(warehouse, f"from raw.{table} where study = ? order by all", [study])
            for table in ("studies", "windows", "features")
        )
    if not row or row[0]["source"] != source:
        raise name_taken(study, "from another source, which this cannot add windows to")
    if not windows:
        raise name_taken(study, "by an earlier version, which did not keep the names of windows")
    return Stored([each["label"] for each in windows], [each["feature"] for each in features])


def store_brought(
    out: Output, studies: Mapping[str, Mapping[str, list[Any]]], append: bool
) -> None:
    """Load whole studies, or more windows of them, and publish."""
    from rashomon_lab.warehouse.load import Study, load

    if idle := [name for name, tables in studies.items() if not tables]:
        terminal.note(f"Nothing to add to {', '.join(idle)}: these windows are stored already.")
    load(out.warehouse, [Study(n, tables, not append) for n, tables in studies.items() if tables])
    for name in studies:
        _delete_results(out, name)
    publish(out)


def drop_study(out: Output, study: str) -> None:
    from rashomon_lab.warehouse.load import drop

    known = sorted({each.study for each in status(out)})
    if study not in known:
        raise InputError(f'There is no study "{study}". Stored: {", ".join(known) or "none"}.')
    with out.exclusive():
        is_loaded = bool(loaded_fits(out, study))
        if is_loaded:
            drop(out.warehouse, study)
        _delete_results(out, study)
        if is_loaded:
            publish(out)


def _delete_results(out: Output, study: str) -> None:
    for plan in checkpoints.read_plans(out.results, study):
        checkpoints.remove_plan(out.results, plan)
