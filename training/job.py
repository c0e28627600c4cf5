"""One fit: search, score, explain and measure for the audit. It reads and keeps no file."""

import json
import shutil
import tempfile
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import loky
import pyarrow as pa
from threadpoolctl import threadpool_limits

from rashomon_lab.ingest import names
from rashomon_lab.ingest.design.window import Baseline, Window
from rashomon_lab.training.assessment import Assessment
from rashomon_lab.training.baseline import with_baseline, without_baseline
from rashomon_lab.training.engines import engine_module
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task
from rashomon_lab.training.engines.own import fit_own
from rashomon_lab.training.options import TrainingOptions
from rashomon_lab.training.refits import add_refits
from rashomon_lab.training.scores import near_best
from rashomon_lab.training.tables import Tables, with_keys

ALWAYS_USED = ("rashomon-lab", "numpy", "pandas", "numba", "shap")
ONE_FIT = threading.Lock()
"""Engines keep state for the whole process, and a Dask worker may have several threads."""


@dataclass(frozen=True)
class Job:
    engine: str
    seed: int
    window: Window
    options: TrainingOptions
    own_models: Mapping[str, Any]
    widest_eps: float
    settings: Mapping[str, Any]
    """All that decides the result but the seed and the window, `data_hash` included."""
    cores: int | None = None
    """None for all that the process is allowed."""
    scratch: Path | None = None
    """Where model files go while the fit runs. None for the temporary folder."""
    keep_models_in: Path | None = None
    trained_for: str = "mae"
    """The study's metric, which engines match their loss to."""


def run_job(job: Job) -> Tables:
    engine, window = engine_module(job.engine), job.window
    engine.check(job.options)
    with ONE_FIT, tempfile.TemporaryDirectory(prefix="rashomon-", dir=job.scratch) as scratch:
        task = Task.of(window, job.seed, job.cores or loky.cpu_count(), job.options, Path(scratch))
        task = replace(task, trained_for=job.trained_for)
        remainder = without_baseline(task, window.baseline)
        started = time.perf_counter()
        with threadpool_limits(1, "blas"), engine.search(remainder) as searched:
            found = _own_models(job, task, remainder)
            found += [with_baseline(model, window.baseline) for model in searched]
            # The user's models keep their names, even one such as "lightgbm".
            free = names.unique(model.name for model in found)
            found = [replace(model, name=name) for model, name in zip(found, free, strict=True)]
            fitted = time.perf_counter()
            assessment = _assess(found, job)
            if job.seed == 0:  # Other seeds would find much the same best recipe.
                pairs = zip(searched, found[len(job.own_models) :], strict=True)
                of_quick = {m.name: named for m, named in pairs if isinstance(named, Candidate)}
                add_refits(assessment, task, of_quick if job.engine == "quick" else {})
            tables = assessment.tables()
        if job.keep_models_in and Path(scratch, "models").exists():
            shutil.copytree(Path(scratch, "models"), job.keep_models_in, dirs_exist_ok=True)

    fit = {
        "data_hash": job.settings["data_hash"],
        "settings": json.dumps(job.settings, ensure_ascii=False),
        "versions": json.dumps(_versions((*ALWAYS_USED, *engine.LIBRARIES))),
        "fit_seconds": fitted - started,
        "explain_seconds": time.perf_counter() - fitted,
        "finished_at": datetime.now(UTC).replace(tzinfo=None),
    }
    tables["fits"] = pa.Table.from_pylist([fit])
    return with_keys(tables, engine=job.engine, seed=job.seed, window_id=window.window_id)


def _assess(found: list[Candidate | Failure], job: Job) -> Assessment:
    """Models within the widest ε of the best are explained, and so are the user's own."""
    assessment = Assessment(job.window)
    for model in found:
        assessment.predict(model)
    chosen = near_best(job.window.val, assessment.validation, job.widest_eps)
    chosen |= set(job.own_models) & set(assessment.test)
    best = near_best(job.window.val, assessment.validation, 0, job.trained_for)
    models = [each for each in found if isinstance(each, Candidate) and each.name in chosen]
    assessment.explain_all(models, job.options.method, job.options.interactions, best)
    return assessment


def _own_models(job: Job, task: Task, remainder: Task) -> list[Candidate | Failure]:
    """One that refuses the remainder, as a Poisson loss does when negative, learns the label."""
    found = [
        with_baseline(each, job.window.baseline) for each in fit_own(job.own_models, remainder)
    ]
    if job.window.baseline == Baseline():
        return found
    return [
        fit_own({each.name: job.own_models[each.name]}, task)[0]
        if isinstance(each, Failure)
        else each
        for each in found
    ]


def _versions(libraries: tuple[str, ...]) -> dict[str, str]:
    """XGBoost installs under either of two names."""
    return {
        library: found.version
        for library in libraries
        for name in (library, f"{library}-cpu")
        for found in metadata.distributions(name=name)
    }
