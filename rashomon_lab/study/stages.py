"""The stages of a study, in order: read, fit, load. `publish` then runs dbt and draws the page."""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from rashomon_lab import terminal
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import Design, build_design
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read.files import Source
from rashomon_lab.output import Output, log
from rashomon_lab.settings import Settings
from rashomon_lab.study import checkpoints, identity
from rashomon_lab.study.checkpoints import Fit, Plan
from rashomon_lab.study.fitting import fit_missing
from rashomon_lab.study.store import delete_results, stored_fits
from rashomon_lab.training.engines import engine_module
from rashomon_lab.training.scores import FEWEST_SERIES, naive_scores
from rashomon_lab.warehouse.errors import WarehouseError
from rashomon_lab.warehouse.load import Study, load


@dataclass(frozen=True)
class Prepared:
    """A study that is ready to train. Making one finds every mistake in the input."""

    settings: Settings
    models: Mapping[str, Any]
    design: Design
    plans: list[Plan]
    data_name: str | None

    @property
    def study(self) -> str:
        return self.plans[0].study


def prepare(settings: Settings, source: Source, models: Mapping[str, Any]) -> Prepared:
    if models != {}:
        from rashomon_lab.training.engines.own import refittable  # It loads scikit-learn.

        models = refittable(models)
    engines = settings.engine or ["own" if models else "quick"]
    for engine in [] if settings.scheduler else engines:
        engine_module(engine).check(settings)
    design = build_design(read_panel(source, settings), settings)
    if settings.metric == "ic" and design.n_series < FEWEST_SERIES:
        raise InputError(
            f"--metric ic ranks series against each other, so it needs {FEWEST_SERIES} or more; "
            f"the data has {design.n_series}. Name the column of series with --id."
        )
    for sentence in design.notes:
        terminal.note(sentence)

    plans = []
    for engine in engines:
        decisive = identity.fit_settings(settings, engine, design.data_hash, models)
        plans.append(Plan(str(settings.study), engine, decisive, settings.seeds, design.n_windows))
    data_name = source.name if isinstance(source, Path) else None
    return Prepared(settings, models, design, plans, data_name)


def train(run: Prepared, out: Output) -> None:
    """Fit what is missing and load the study, which the warehouse gets whole or not at all."""
    loaded: set[tuple[str, Fit]] = set()
    # A locked warehouse is no reason to put training off. It is asked again before loading.
    with suppress(WarehouseError):
        loaded = _already_loaded(run, out)
    _refuse_other_unfinished(run, out, {engine for engine, _ in loaded})

    for plan in run.plans:
        checkpoints.save_plan(out.results, plan)
    wanted = [(plan, fit) for plan in run.plans for fit in plan.fits]
    missing = [
        (plan, fit)
        for plan, fit in wanted
        if (plan.engine, fit) not in loaded
        and not checkpoints.read_result(plan.folder(out.results, fit))
    ]
    log.info("%s: %d of %d fits to do", run.study, len(missing), len(wanted))
    if len(missing) < len(wanted):
        terminal.note(f"{len(wanted) - len(missing)} of {len(wanted)} fits are done already.")
    if missing:
        fit_missing(missing, run.design, run.settings, run.models, out)

    try:
        _load(run, out)
    except WarehouseError as error:
        raise WarehouseError(
            f"{error} Every fit is saved: the same `rashomon run` again finishes without training."
        ) from error


def _already_loaded(run: Prepared, out: Output) -> set[tuple[str, Fit]]:
    stored = stored_fits(out, run.study)
    if run.settings.replace:
        return set()
    if any(fit.settings is None for fit in stored):
        raise identity.name_taken(run.study, "as an import")
    identity.refuse_changes(
        run.study,
        {fit.engine: fit.settings or {} for fit in stored},
        {plan.engine: plan.settings for plan in run.plans},
    )
    return {(fit.engine, (fit.seed, fit.window_id)) for fit in stored}


def _refuse_other_unfinished(run: Prepared, out: Output, loaded_engines: set[str]) -> None:
    """Fits that are not loaded yet cost as much as those that are."""
    if run.settings.replace:
        return
    wanted = {plan.engine: plan.settings for plan in run.plans}
    begun = [
        plan
        for plan in checkpoints.read_plans(out.results, run.study)
        if any(checkpoints.has_result(plan.folder(out.results, fit)) for fit in plan.fits)
    ]
    settled = loaded_engines | {p.engine for p in begun if p.settings == wanted.get(p.engine)}
    others = {plan.engine: plan.settings for plan in begun if plan.engine not in settled}
    identity.refuse_changes(run.study, others, wanted)


def _load(run: Prepared, out: Output) -> None:
    loaded = _already_loaded(run, out)
    tables = _study_tables(run)
    for plan in run.plans:
        for fit in (fit for fit in plan.fits if (plan.engine, fit) not in loaded):
            folder = plan.folder(out.results, fit)
            files = checkpoints.read_result(folder)
            if files is None:
                raise OSError(f"{folder} was damaged while the run went on")
            for name, file in files.items():
                tables[name].append(file)
    load(out.warehouse, [Study(run.study, tables, run.settings.replace)])
    out.report.unlink(missing_ok=True)
    log.info("Loaded %s", run.study)
    if run.settings.replace:
        delete_results(out, run.study, keep=run.plans)


def _study_tables(run: Prepared) -> dict[str, list[Any]]:
    design, settings = run.design, run.settings
    chosen = settings.model_dump(mode="json", include={*identity.SHARED, "group"})
    study = {
        "source": "trained",
        "metric": settings.metric,
        "eps": list(settings.eps) or None,
        "data_name": run.data_name,
        "data_hash": design.data_hash,
        "target": design.target,
        "units": design.units,
        "label_span": design.label_span,
        "settings": json.dumps(chosen, ensure_ascii=False),
        "notes": list(design.notes),
    }
    tables = defaultdict(list, studies=[pd.DataFrame([study])], features=[design.features])
    for window in map(design.window, range(design.n_windows)):
        for name, table in (window.tables | {"naive_scores": naive_scores(window)}).items():
            tables[name].append(table)
    return tables
