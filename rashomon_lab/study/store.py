"""What an output folder holds, and the changes to it that need no training."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.output import Output, log
from rashomon_lab.study import checkpoints
from rashomon_lab.study.checkpoints import Plan
from rashomon_lab.warehouse.query import connect, has_every_mart

if TYPE_CHECKING:
    from rashomon_lab.ingest.read.files import Source


@dataclass(frozen=True)
class StoredFit:
    study: str
    engine: str
    seed: int
    window_id: int
    settings: dict[str, Any] | None
    """None for an imported fit."""


@dataclass(frozen=True)
class Status:
    """The fits of one study under one engine."""

    study: str
    engine: str
    loaded: int
    waiting: int
    """Finished and saved, but not in the warehouse."""
    missing: int
    failures: list[str]


def stored_fits(out: Output, study: str | None = None) -> list[StoredFit]:
    if not out.warehouse.exists():
        return []
    with connect(out.warehouse, need_marts=False) as warehouse:
        rows = warehouse.execute(
            """select study, engine, seed, window_id, if(source = 'trained', fits.settings, null)
            from raw.fits inner join raw.studies using (study) order by all"""
        ).fetchall()
    return [
        StoredFit(name, engine, seed, window_id, settings and json.loads(settings))
        for name, engine, seed, window_id, settings in rows
        if study in (None, name)
    ]


def status(out: Output) -> list[Status]:
    stored, plans = stored_fits(out), checkpoints.read_plans(out.results)
    if not plans:
        out.require_warehouse()
    report = []
    known = {(f.study, f.engine) for f in stored} | {(p.study, p.engine) for p in plans}
    for study, engine in sorted(known):
        loaded = [fit for fit in stored if (fit.study, fit.engine) == (study, engine)]
        unloaded = [
            plan.folder(out.results, fit)
            for plan in plans
            if (plan.study, plan.engine) == (study, engine)
            for fit in plan.fits
            if StoredFit(study, engine, *fit, plan.settings) not in loaded
        ]
        failures = [f"{f.name}: {why}" for f in unloaded if (why := checkpoints.read_failure(f))]
        waiting = sum(checkpoints.read_result(folder) is not None for folder in unloaded)
        missing = len(unloaded) - waiting - len(failures)
        report.append(Status(study, engine, len(loaded), waiting, missing, failures))
    return report


def publish(out: Output) -> None:
    """Rebuild the marts and the page."""
    from rashomon_lab.reports.page import write_report
    from rashomon_lab.warehouse.dbt import refresh

    # A page that outlived a failed build would pass for current.
    out.report.unlink(missing_ok=True)
    refresh(out.warehouse, out.dbt)
    write_report(out.warehouse, out.report)
    log.info("Wrote %s", out.report)


def redraw(out: Output) -> None:
    """The page alone, unless it needs marts that the warehouse does not have yet."""
    from rashomon_lab.reports.page import write_report

    with out.exclusive():
        with connect(out.warehouse) as warehouse:
            is_whole = has_every_mart(warehouse)
        if is_whole:
            write_report(out.warehouse, out.report)
        else:
            publish(out)


def import_studies(
    out: Output, shap: "Source", scores: "Source", study: str | None, replace: bool
) -> list[str]:
    from rashomon_lab.ingest.imports.shap_tables import read_import
    from rashomon_lab.study.identity import name_taken
    from rashomon_lab.warehouse.load import Study, load

    studies = read_import(shap, scores, study)
    with out.exclusive():
        taken = {fit.study for fit in stored_fits(out)}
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
            delete_results(out, name)
        publish(out)
    return list(studies)


def drop_study(out: Output, study: str) -> None:
    from rashomon_lab.warehouse.load import drop

    known = sorted({each.study for each in status(out)})
    if study not in known:
        raise InputError(f'There is no study "{study}". Stored: {", ".join(known) or "none"}.')
    with out.exclusive():
        is_loaded = bool(stored_fits(out, study))
        if is_loaded:
            drop(out.warehouse, study)
        delete_results(out, study)
        if is_loaded:
            publish(out)


def delete_results(out: Output, study: str, keep: Sequence[Plan] = ()) -> None:
    kept = {plan.folder(out.results) for plan in keep}
    for plan in checkpoints.read_plans(out.results, study):
        if plan.folder(out.results) not in kept:
            shutil.rmtree(plan.folder(out.models), ignore_errors=True)
            checkpoints.remove_plan(out.results, plan)
