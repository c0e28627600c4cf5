"""Predicting with a fit's models, explaining the near-best, and measuring for the audit."""

import hashlib
import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from rashomon_lab.ingest.design.window import Window
from rashomon_lab.training.engines.candidate import Candidate, Failure, attempt
from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.scores import near_best
from rashomon_lab.training.tables import Tables, fit_tables


def assess(
    found: list[Candidate | Failure],
    window: Window,
    methods: Sequence[str],
    widest_eps: float,
    own: Collection[str],
) -> Tables:
    """Models within `widest_eps` of the best are explained, and so are the user's `own`."""
    models: dict[str, dict[str, Any]] = {}
    validation: dict[str, np.ndarray] = {}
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
        validation[model.name], predictions[model.name] = outcome
        # Adding 0 makes -0.0 the same as 0.0.
        digest = hashlib.sha256((np.concatenate(outcome).astype(np.float32) + 0).tobytes())
        row["prediction_hash"] = digest.hexdigest()[:16]

    chosen = near_best(window.val, validation, widest_eps)
    chosen |= set(own) & set(predictions)
    X, background = window.test.X[window.explained], window.background_X
    explanations = []
    attributions: dict[tuple[str, str], tuple[np.ndarray, Attribution]] = {}
    for model in (each for each in found if isinstance(each, Candidate) and each.name in chosen):
        for method in methods:
            row = {"model": model.name, "method": method}
            result = attempt(_explain, model, method, X, background)
            if isinstance(result, Exception):
                status = "not_applicable" if isinstance(result, NotApplicable) else "failed"
                explanations.append(row | {"status": status, "reason": _in_words(result)})
                continue
            row_ids = window.explained if result.rows is None else window.explained[result.rows]
            attributions[model.name, method] = (row_ids, result)
            explanations.append(row | _audit(result, predictions[model.name], row_ids))
    forecasts = {"val": validation, "test": predictions}
    return fit_tables(list(models.values()), explanations, forecasts, attributions, window.features)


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
