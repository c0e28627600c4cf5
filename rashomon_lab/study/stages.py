"""The stages of a study, in order: read, fit, load. `publish` then runs dbt and draws the page."""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab import terminal
from rashomon_lab.dbt_project.definitions import metric_macros, metrics
from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.window import Window
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read.files import Source
from rashomon_lab.output import Output, log
from rashomon_lab.settings import Settings
from rashomon_lab.study import checkpoints, identity, resuming
from rashomon_lab.study.appending import Base, hashed_rows
from rashomon_lab.study.checkpoints import Files, Plan
from rashomon_lab.study.fitting import fit_missing
from rashomon_lab.study.inventory import loaded_fits
from rashomon_lab.study.resuming import Work
from rashomon_lab.training.engines import engine_module
from rashomon_lab.warehouse.errors import LockedError, WarehouseError
from rashomon_lab.warehouse.load import Study, load
from rashomon_lab.warehouse.query import connect
from rashomon_lab.warehouse.signatures import require_unsigned


@dataclass(frozen=True)
class Prepared:
    """A study that is ready to train. Making one finds every mistake in the input."""

    settings: Settings
    models: Mapping[str, Any]
    design: Design
    plans: list[Plan]
    data_name: str | None
    base: Base | None = None
    window_tables: dict[int, dict[str, pd.DataFrame]] = field(default_factory=dict)
    """Of the windows that have been built, so that loading need not build them again."""

    @property
    def study(self) -> str:
        return self.plans[0].study

    def build_window(self, window_id: int) -> Window:
        window = self.design.window(window_id)
        self.window_tables[window_id] = window.tables
        return replace(window, tables={})


def as_first_stored(settings: Settings, out: Output) -> Settings:
    """Defaults have changed since the first release, but its commands still mean its studies."""
    if settings.replace:
        return settings
    plans = checkpoints.read_plans(out.results, settings.study)
    if not plans:
        with suppress(LockedError):
            plans = [each.plan for each in loaded_fits(out, settings.study) if each.plan]
    is_old = any(map(identity.is_first_revision, plans))
    return identity.with_defaults(settings, identity.FIRST_DEFAULTS) if is_old else settings


def prepare(
    settings: Settings,
    source: Source,
    models: Mapping[str, Any],
    base: Base | None = None,
    data_name: str | None = None,
) -> Prepared:
    settings = base.settings(settings) if base else settings
    needs_positive = False
    if models != {}:
        from rashomon_lab.training.engines import own  # It loads scikit-learn.

        models = own.refittable(models)
        if needs_positive := own.needs_positive_labels(models):
            settings = identity.with_defaults(settings, {"form": "level", "scale": False})
    engines = settings.engine or ["own" if models else "quick"]
    for engine in [] if settings.scheduler else engines:
        engine_module(engine).check(settings)
    panel = read_panel(source, settings)
    if base:
        design = build_design(base.narrowed(panel), settings, base.plan.cutoffs, and_later=True)
    else:
        design = build_design(panel, settings)
    is_classes = design.task == "classification"
    if models:
        own.require_task(models, design.target, is_classes)
    if settings.metric and metrics()[settings.metric].get("of_classes", False) != is_classes:
        raise InputError(
            f'--metric {settings.metric} does not suit "{design.target}", which '
            + (
                "holds two classes. Leave it out, or add --task regression."
                if is_classes
                else "is taken as a number. Leave it out, or name a class with --positive."
            )
        )
    if needs_positive and (
        design.is_scaled or design.form != "level" or np.nanmin(design.labels.y) < 0
    ):
        raise InputError(
            "One of your models has a loss, such as Tweedie or Poisson, that takes no negative "
            "labels. Give it a target with none, and leave out --scale, --difference and --form."
        )
    fewest = int(metric_macros().fewest_series())
    if metrics().get(settings.metric or "", {}).get("across_series") and design.n_series < fewest:
        raise InputError(
            f"--metric {settings.metric} ranks series against each other, so it needs {fewest} or "
            f"more; the data has {design.n_series}. Name the column of series with --id."
        )
    for sentence in design.notes:
        terminal.note(sentence)
    plans = [identity.new_plan(settings, engine, design, models) for engine in engines]
    if base:
        base.describe(design)
    return Prepared(settings, models, design, plans, data_name, base)


def train(run: Prepared, out: Output) -> None:
    """Fit what is missing and load the study, which the warehouse gets whole or not at all."""
    try:
        work, was_locked = _find_work(run, out), False
    except LockedError:  # No reason to put training off. The warehouse is asked again afterwards.
        work, was_locked = _find_work(run, out, ask_warehouse=False), True

    for plan in work.plans:
        checkpoints.save_plan(out.results, plan)
    wanted, missing = sum(len(plan.fits) for plan in work.plans), len(work.missing)
    log.info("%s: %d of %d fits to do", run.study, missing, wanted)
    if missing < wanted:
        terminal.note(f"{wanted - missing} of {wanted} fits are done already.")
    fitted = fit_missing(work.missing, run.build_window, run.design, run.settings, run.models, out)

    try:
        if was_locked:
            work, fitted = _find_work(run, out), []
        _load(run, work, [*(files for *_, files in work.saved), *fitted], out)
    except WarehouseError as error:
        raise WarehouseError(
            f"{error} Every fit is saved: the same `rashomon run` again finishes without training."
        ) from error


def _find_work(run: Prepared, out: Output, ask_warehouse: bool = True) -> Work:
    loaded = loaded_fits(out, run.study) if ask_warehouse else []
    if run.settings.replace:
        if any(each.plan and each.plan.cutoffs for each in loaded):  # Before any training is spent.
            with connect(out.warehouse, need_marts=False) as warehouse:
                require_unsigned(warehouse, run.study)
        return resuming.start_anew(run.plans, out)
    return resuming.resume(run.plans, run.design, loaded, out, run.base)


def _load(run: Prepared, work: Work, fits: list[Files], out: Output) -> None:
    tables: dict[str, list[Any]] = defaultdict(list, features=[run.design.features])
    tables["studies"] = [_study_row(run, is_new=not work.loaded_windows)]
    tables["row_hashes"] = [hashed_rows(run.design.panel)]
    for window_id, key in enumerate(work.plans[0].windows):
        if window_id not in work.loaded_windows:
            if window_id not in run.window_tables:
                run.build_window(window_id)
            for name, table in run.window_tables[window_id].items():
                tables[name].append(
                    table.assign(window_key=key or None) if name == "windows" else table
                )
    for files in sorted(fits, key=lambda files: files["fits"]):
        for name, file in files.items():
            tables[name].append(file)
    load(out.warehouse, [Study(run.study, tables, run.settings.replace, work.superseded)])
    log.info("Loaded %s", run.study)

    kept = {plan.folder(out.results) for plan in work.plans}
    for plan in checkpoints.read_plans(out.results, run.study):
        if plan.folder(out.results) in kept:
            checkpoints.remove_other_windows(out.results, plan)
        elif run.settings.replace or plan.engine in work.superseded:
            checkpoints.remove_plan(out.results, plan)


def _study_row(run: Prepared, is_new: bool) -> pd.DataFrame:
    design, settings = run.design, run.settings
    chosen = settings.model_dump(mode="json", include={*identity.SHARED, "group"})
    study = {
        "source": "trained",
        "metric": settings.metric or (identity.usual_metric(design.task) if is_new else None),
        "eps": list(settings.eps) or None,
        "data_name": run.data_name,
        "data_hash": design.data_hash,
        "target": design.target,
        "units": design.units,
        "target_units": design.target_units,
        "form": design.form,
        "splitting": design.splitting,
        "task": design.task,
        "positive_class": design.panel.positive,
        "label_span": design.label_span,
        "settings": json.dumps(chosen, ensure_ascii=False),
        # The notes tell how the stored windows were built, so they stay with those.
        "notes": list(design.notes) if is_new else None,
    }
    return pd.DataFrame([study])
