"""Predicting with a fit's models, explaining the near-best, and measuring for the audit."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rashomon_lab.ingest.design.window import Window
from rashomon_lab.training.engines.candidate import Candidate, Failure, attempt
from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.interactions import interaction_sums
from rashomon_lab.training.tables import Tables, fit_tables, long_values


@dataclass
class Assessment:
    """What is learnt about the models of one fit. One that fails becomes a row with its reason."""

    window: Window
    models: dict[str, dict[str, Any]] = field(default_factory=dict)
    validation: dict[str, np.ndarray] = field(default_factory=dict)
    test: dict[str, np.ndarray] = field(default_factory=dict)
    explanations: list[dict[str, Any]] = field(default_factory=list)
    attributions: dict[tuple[str, str], tuple[np.ndarray, Attribution]] = field(
        default_factory=dict
    )
    previous: dict[tuple[str, str], tuple[np.ndarray, Attribution]] = field(default_factory=dict)
    interactions: list[pd.DataFrame] = field(default_factory=list)

    @cached_property
    def rows(self) -> np.ndarray:
        """The features of the explained rows."""
        return self.window.test.X[self.window.explained]

    def _window_for(self, model: Candidate) -> Window:
        return self.window.numbered if model.takes_text else self.window

    def predict(self, model: Candidate | Failure, left_out: str | None = None) -> None:
        row = {"model": model.name, "family": model.family, "left_out": left_out}
        self.models[model.name] = row
        if isinstance(model, Failure):
            row["failure"] = _in_words(model.reason)
            return
        outcome = attempt(_forecast, model, self._window_for(model))
        if isinstance(outcome, Exception):
            row["failure"] = _in_words(outcome)
            return
        self.validation[model.name], self.test[model.name] = outcome
        # Adding 0 makes -0.0 the same as 0.0.
        digest = hashlib.sha256((np.concatenate(outcome).astype(np.float32) + 0).tobytes())
        row["prediction_hash"] = digest.hexdigest()[:16]

    def explain(self, model: Candidate, method: str, part: np.ndarray | None = None) -> None:
        """All explained rows, or the `part` of them at those indices."""
        row, window = {"model": model.name, "method": method}, self._window_for(model)
        row_ids = window.explained
        X = window.test.X[row_ids] if model.takes_text else self.rows
        if part is not None:
            row_ids, X = row_ids[part], X[part]
        named = np.flatnonzero(np.isin(row_ids, window.named))
        result = attempt(_explain_with, named, model, method, X, window.background_X)
        if isinstance(result, Exception):
            status = "not_applicable" if isinstance(result, NotApplicable) else "failed"
            self.explanations.append(row | {"status": status, "reason": _in_words(result)})
            return
        row_ids = row_ids if result.rows is None else row_ids[result.rows]
        self.attributions[model.name, method] = (row_ids, result)
        self.explanations.append(row | _audit(result, self.test[model.name], row_ids))

    def explain_previous(self, model: Candidate, method: str, is_best: bool) -> None:
        """The rows of the window before. Of sampled models, only the best is worth it."""
        window = self._window_for(model)
        _, own = self.attributions.get((model.name, method), (None, None))
        if not (len(window.previous) and own and (is_best or own.is_exact)):
            return
        result = attempt(_explain, model, method, window.previous_X, window.background_X)
        if not isinstance(result, Exception):
            row_ids = window.previous if result.rows is None else window.previous[result.rows]
            self.previous[model.name, method] = (row_ids, result)

    def explain_all(
        self, models: list[Candidate], methods: Sequence[str], pairs: bool, best: set[str]
    ) -> None:
        for model in models:
            for method in methods:
                self.explain(model, method)
                self.explain_previous(model, method, model.name in best)
            if pairs:
                self.explain_pairs(model)

    def explain_pairs(self, model: Candidate) -> None:
        """Only where its interventional values are exact, since pairs come from the same trees."""
        _, single = self.attributions.get((model.name, "interventional"), (None, None))
        if model.pairs and single and single.is_exact:
            errors = self.window.test.errors(self.test[model.name])
            sums = interaction_sums(model.pairs, self._window_for(model), errors)
            self.interactions.append(sums.assign(model=model.name, method="interventional"))

    def tables(self) -> Tables:
        forecasts = {"val": self.validation, "test": self.test}
        models, features = list(self.models.values()), self.window.features
        tables = fit_tables(models, self.explanations, forecasts, self.attributions, features)
        if self.previous:
            tables["previous_shap_values"] = long_values(self.previous, features)
        if found := [sums for sums in self.interactions if len(sums)]:
            tables["interactions"] = pa.Table.from_pandas(pd.concat(found), preserve_index=False)
        return tables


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


def _explain_with(
    named: np.ndarray, model: Candidate, method: str, X: np.ndarray, background: np.ndarray
) -> Attribution:
    """A slow method explains a sample of the rows, and then those of `named` that it lacks."""
    result = _explain(model, method, X, background)
    while result.rows is not None and len(lacking := np.setdiff1d(named, result.rows)):
        more = _explain(model, method, X[lacking], background)
        rows = np.concatenate([result.rows, lacking if more.rows is None else lacking[more.rows]])
        errors = [each.std_error for each in (result, more) if each.std_error is not None]
        result = replace(
            result,
            values=np.concatenate([result.values, more.values]),
            rows=rows,
            std_error=np.concatenate(errors) if len(errors) == 2 else None,
        )
    return result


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
