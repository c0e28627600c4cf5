"""One fit: search, score, explain and measure for the audit. It reads and keeps no file."""

import hashlib
import json
import math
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
import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from rashomon_lab.ingest import names
from rashomon_lab.ingest.window import Window
from rashomon_lab.training.engines import engine_module
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, attempt
from rashomon_lab.training.engines.own import fit_own
from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.options import TrainingOptions
from rashomon_lab.training.scores import near_best, score
from rashomon_lab.training.tables import Tables, fit_tables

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


def run_job(job: Job) -> Tables:
    engine, window = engine_module(job.engine), job.window
    engine.check(job.options)
    with ONE_FIT, tempfile.TemporaryDirectory(prefix="rashomon-", dir=job.scratch) as scratch:
        task = Task.of(window, job.seed, job.cores or loky.cpu_count(), job.options, Path(scratch))
        started = time.perf_counter()
        with threadpool_limits(1, "blas"), engine.search(task) as found:
            found = [*fit_own(job.own_models, task), *found]
            # The user's models keep their names, even one such as "lightgbm".
            free = names.unique(model.name for model in found)
            found = [replace(model, name=name) for model, name in zip(found, free, strict=True)]
            fitted = time.perf_counter()
            tables = _assess(found, job)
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
    keys = {"engine": job.engine, "seed": job.seed, "window_id": window.window_id}
    return {name: _with_keys(table, keys) for name, table in tables.items()}


def _assess(found: list[Candidate | Failure], job: Job) -> Tables:
    window = job.window
    models: dict[str, dict[str, Any]] = {}
    predictions: dict[str, np.ndarray] = {}
    for model in found:
        row = models[model.name] = {"model": model.name, "family": model.family}
        if isinstance(model, Failure):
            row["failure"] = _in_words(model.reason)
            continue
        outcome = attempt(_forecast, model, window)
        if isinstance(outcome, Exception):
            row["failure"] = _in_words(outcome)
            continue
        val, test = outcome
        predictions[model.name] = test
        # Adding 0 makes -0.0 the same as 0.0.
        digest = hashlib.sha256((np.concatenate(outcome).astype(np.float32) + 0).tobytes())
        row |= score(window, val, test) | {"prediction_hash": digest.hexdigest()[:16]}

    chosen = near_best({name: models[name] for name in predictions}, job.widest_eps)
    chosen |= set(job.own_models) & set(predictions)
    X, background = window.test.X[window.explained], window.train.X[window.background]
    explanations = []
    attributions: dict[tuple[str, str], tuple[np.ndarray, Attribution]] = {}
    for model in (each for each in found if isinstance(each, Candidate) and each.name in chosen):
        for method in job.options.method:
            row = {"model": model.name, "method": method}
            result = attempt(_explain, model, method, X, background)
            if isinstance(result, Exception):
                status = "not_applicable" if isinstance(result, NotApplicable) else "failed"
                explanations.append(row | {"status": status, "reason": _in_words(result)})
                continue
            row_ids = window.explained if result.rows is None else window.explained[result.rows]
            attributions[model.name, method] = (row_ids, result)
            explanations.append(row | _audit(result, predictions[model.name], row_ids))
    explained = {name: test for name, test in predictions.items() if name in chosen}
    return fit_tables(list(models.values()), explanations, explained, attributions, window.features)


def _in_words(failure: str | Exception) -> str:
    is_plain = isinstance(failure, str | NotApplicable)
    return str(failure) if is_plain else f"{type(failure).__name__}: {failure}"


def _forecast(model: Candidate, window: Window) -> tuple[np.ndarray, np.ndarray]:
    val, test = (
        np.asarray(model.predict(rows.X), np.float64).reshape(len(rows.y))
        for rows in (window.val, window.test)
    )
    if not (np.isfinite(val).all() and np.isfinite(test).all()):
        raise ValueError("some of its predictions are not finite")
    return val, test


def _explain(model: Candidate, method: str, X: np.ndarray, background: np.ndarray) -> Attribution:
    if method not in model.explainers:
        raise NotApplicable(f"{method} does not apply to {model.family} models")
    return model.explainers[method](X, background)


def _audit(result: Attribution, predictions: np.ndarray, row_ids: np.ndarray) -> dict[str, Any]:
    """What SQL needs to call an explanation sound or not."""
    with np.errstate(all="ignore"):
        misses = np.abs(result.base_value + result.values.sum(axis=1) - predictions[row_ids])
    # Roundings add up like a random walk. Their size comes from the predictions, so that inflated
    # values cannot excuse themselves. Even float64 needs some, where predictions never vary.
    terms = max(result.float32_terms, 4 * (predictions.astype(np.float32) == predictions).all())
    size = float(np.abs(predictions).max())
    rounding = size * (1e-12 + 2 * float(np.finfo(np.float32).eps) * math.sqrt(terms))
    return {
        "status": "done",
        "base_value": result.base_value,
        "n_rows": len(row_ids),
        "is_exact": result.is_exact,
        "is_finite": bool(np.isfinite(misses).all()),
        "additivity_error": float(misses.max()),
        "prediction_std": float(predictions[row_ids].std()),
        "rounding_error": rounding,
    }


def _versions(libraries: tuple[str, ...]) -> dict[str, str]:
    """XGBoost installs under either of two names."""
    return {
        library: found.version
        for library in libraries
        for name in (library, f"{library}-cpu")
        for found in metadata.distributions(name=name)
    }


def _with_keys(table: pa.Table, keys: Mapping[str, Any]) -> pa.Table:
    for place, (name, value) in enumerate(keys.items()):
        column = pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int8), [value])
        table = table.add_column(place, name, column)
    return table
