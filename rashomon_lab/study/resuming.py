"""What a run has left to do, given the fits that are loaded and those that are saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.output import Output
from rashomon_lab.study import checkpoints, identity
from rashomon_lab.study.appending import Base
from rashomon_lab.study.checkpoints import Files, Fit, Plan
from rashomon_lab.study.inventory import Loaded


@dataclass(frozen=True)
class Work:
    plans: list[Plan]
    saved: list[tuple[Plan, Fit, Files]]
    """Finished, but not in the warehouse."""
    missing: list[tuple[Plan, Fit]]
    loaded_windows: set[int]
    superseded: list[str]
    """The engines whose earlier fits the new ones take the place of."""


def start_anew(wanted: list[Plan], out: Output) -> Work:
    """For --replace. A saved fit with the very same settings and window is still used."""
    return Work(wanted, *_sort_fits(wanted, [], out), set(), [])


def resume(
    wanted: list[Plan],
    design: Design,
    loaded: Sequence[Loaded],
    out: Output,
    base: Base | None = None,
) -> Work:
    study, built = wanted[0].study, wanted[0]
    wanted = list(map(base.continued, wanted)) if base else wanted
    if any(each.plan is None for each in loaded):
        raise identity.name_taken(study, "as an import")
    by_engine = {plan.engine: plan for plan in wanted}

    def grown(plan: Plan) -> Plan:
        windows = {name: getattr(wanted[0], name) for name in ("windows", "cutoffs", "data_hash")}
        return replace(plan, **windows) if base else plan

    def changes(plan: Plan) -> set[str]:
        return identity.changes(grown(plan), by_engine.get(plan.engine, wanted[0]))

    # Fits that are not loaded yet cost as much as those that are, and are guarded as well.
    begun = [
        plan
        for plan in checkpoints.read_plans(out.results, study)
        if any(map(checkpoints.has_result, plan.begun(out.results).values()))
    ]
    earlier = {plan.engine: plan for plan in sorted(begun, key=lambda plan: not changes(plan))}
    earlier |= {each.engine: each.plan for each in loaded if each.plan}
    if found := set().union(*map(changes, earlier.values())):
        raise identity.name_taken(study, f"with other settings: {'; '.join(sorted(found))}")

    superseded = [plan.engine for plan in wanted if identity.is_unsure(plan)]
    plans = [
        plan
        if plan.engine in superseded or plan.engine not in earlier
        else replace(grown(earlier[plan.engine]), seeds=plan.seeds)
        for plan in wanted
    ]
    saved, missing = _sort_fits(plans, [e for e in loaded if e.engine not in superseded], out)
    windows = {window for each in loaded for _, window in each.fits}
    is_revised = design.revision_matters and any(map(identity.is_first_revision, earlier.values()))
    for plan, (_, window) in missing:
        if base and plan.windows[window] != built.windows[window]:
            raise InputError(
                f"Window {window} of the study lacks fits, and this table restates its rows. Leave "
                "out any new --seeds or --engine, or begin the study again with --replace."
            )
        # Members are compared within a window, so only a new one may come from another search.
        catalogues = {identity.setting(p, "catalogue") for p in (plan, by_engine[plan.engine])}
        if is_revised or (len(catalogues) > 1 and (not base or window in windows)):
            raise identity.name_taken(
                study, "by an earlier version, whose fits new ones would not match"
            )
    for plan, fit, files in saved:
        if identity.is_first_revision(plan) and not _has_the_same_test_rows(files, design, fit[1]):
            raise identity.name_taken(study, "by an earlier version, which cut other windows")
    return Work(plans, saved, missing, windows, superseded)


def _sort_fits(
    plans: list[Plan], loaded: Sequence[Loaded], out: Output
) -> tuple[list[tuple[Plan, Fit, Files]], list[tuple[Plan, Fit]]]:
    """The fits that are not loaded, as those that are saved and those that are not."""
    done = {(each.engine, fit) for each in loaded for fit in each.fits}
    found = [
        (plan, fit, checkpoints.read_result(plan.folder(out.results, fit)))
        for plan in plans
        for fit in plan.fits
        if (plan.engine, fit) not in done
    ]
    saved = [(plan, fit, files) for plan, fit, files in found if files]
    return saved, [(plan, fit) for plan, fit, files in found if not files]


def _has_the_same_test_rows(files: Files, design: Design, window_id: int) -> bool:
    """Fits of format 1 do not name their window, but their own test error vouches for it."""
    models = pd.read_parquet(files["models"])
    if "predictions" not in files or "test_mae" not in models:
        return True
    predictions = pd.read_parquet(files["predictions"], columns=["model", "prediction"])
    name = predictions["model"].iloc[0]
    forecast = predictions["prediction"][predictions["model"] == name].to_numpy()
    split = design.splits[window_id]
    actual = split.scaling.apply(design.labels.y[split.test], design.panel.series[split.test])
    reported = models.set_index("model")["test_mae"][name]
    return len(forecast) == len(actual) and np.isclose(np.abs(forecast - actual).mean(), reported)
