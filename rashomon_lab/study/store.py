"""The changes to an output folder that need no training."""

from typing import TYPE_CHECKING

from rashomon_lab import terminal
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.output import Output, log
from rashomon_lab.study import checkpoints
from rashomon_lab.study.inventory import loaded_fits, status
from rashomon_lab.warehouse.database import is_current, reading

if TYPE_CHECKING:
    from rashomon_lab.ingest.read.files import Source


def publish(out: Output) -> None:
    """Rebuild the marts, and then the page. The old page stays until the new one is whole."""
    from rashomon_lab.reports.page import write_report
    from rashomon_lab.warehouse.dbt import refresh

    refresh(out.warehouse, out.dbt)
    if out.may_write_report:
        write_report(out.warehouse, out.report)
        log.info("Wrote %s", out.report)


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
    from rashomon_lab.reports.page import write_report

    with out.exclusive():
        write_report(out.warehouse, out.report)


def import_studies(
    out: Output, shap: "Source", scores: "Source", study: str | None, replace: bool
) -> list[str]:
    from rashomon_lab.ingest.imports.shap_tables import read_import
    from rashomon_lab.study.identity import name_taken
    from rashomon_lab.warehouse.load import Study, load

    studies = read_import(shap, scores, study)
    with out.exclusive():
        taken = {each.study for each in loaded_fits(out)}
        taken |= {plan.study for plan in checkpoints.read_plans(out.results)}
        if not replace and (clash := taken & set(studies)):
            raise name_taken(min(clash), "already")
        load(
            out.warehouse,
            [
                Study(name, {table: [rows] for table, rows in tables.items()}, replace=True)
                for name, tables in studies.items()
            ],
        )
        for name in studies:
            _delete_results(out, name)
        publish(out)
    return list(studies)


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
