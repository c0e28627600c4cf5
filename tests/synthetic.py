"""Made-up studies in the form that the warehouse loads, for tests that need no training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rashomon_lab.warehouse.load import Study

START = pd.Timestamp("2020-01-01")


@dataclass(frozen=True)
class Model:
    """One model and its explanation. Give it again with another `method` to explain it twice."""

    name: str
    values: np.ndarray | Sequence[float] | None
    """Rows by features of signed SHAP values, or one importance a feature (NaN leaves it out)."""
    val_mae: float | None = 1.0
    window_id: int = 0
    seed: int = 0
    engine: str = "quick"
    family: str = "trees"
    method: str = "interventional"
    row_ids: Sequence[int] | None = None
    scores: Mapping = field(default_factory=dict)
    """More columns of raw.models, such as prediction_hash."""
    audit: Mapping = field(default_factory=dict)
    """Columns of raw.explanations to overrule."""


def study(name, models, features, *, groups=None, kinds=None, more=None, **columns):
    """A study of the given models. `more` holds other raw tables; `columns` go to raw.studies."""
    more = more or {}
    is_trained = "rows" in more
    tables = {
        "studies": [pd.DataFrame([{"source": "trained" if is_trained else "imported", **columns}])],
        "features": [
            pd.DataFrame(
                {
                    "feature": features,
                    "feature_group": groups or features,
                    "kind": kinds or "covariate",
                }
            )
        ],
    }
    scores, explanations, long = {}, [], {"shap_values": [], "importances": []}
    for model in models:
        keys = _keys(model)
        scores[*keys.values()] = keys | {
            "family": model.family,
            "val_mae": model.val_mae,
            **model.scores,
        }
        keys["method"] = model.method
        if model.values is not None or model.audit:
            explanations.append(keys | {"status": "done", **model.audit})
        if model.values is not None:
            table, rows = _values(model, features)
            long[table].append(rows.assign(**keys))
    tables["models"] = [pd.DataFrame(scores.values())]
    tables["explanations"] = [pd.DataFrame(explanations)] if explanations else []
    tables |= {table: [pd.concat(parts)] for table, parts in long.items() if parts}
    return Study(name, tables | {table: [rows] for table, rows in more.items()}, replace=True)


def trained_study(
    name,
    effects=(4.0, 2.0, 1.0, 0.5, 0.0),
    *,
    features=None,
    engines=("quick",),
    methods=("interventional",),
    n_seeds=2,
    n_windows=3,
    n_models=4,
    n_rows=60,
    wobble=0.1,
    noise=0.5,
    random_seed=0,
    **columns,
):
    """Linear models of a linear truth, with every raw table filled.

    `effects` are the true coefficients, or a row of them for each window. A model's own differ from
    them by `wobble`. Model i has validation MAE 1 + 0.015 i, and families alternate.
    """
    random = np.random.default_rng(random_seed)
    effects = np.broadcast_to(effects, (n_windows, np.shape(effects)[-1]))
    features = features or [f"x{place}" for place in range(effects.shape[1])]
    models, parts = [], []
    for window_id, truth in enumerate(effects):
        X = random.normal(size=(n_rows, len(features)))
        actual = X @ truth + noise * random.normal(size=n_rows)
        parts += _window_tables(window_id, X, actual, features).items()
        for engine, seed, number in np.ndindex(len(engines), n_seeds, n_models):
            shap = X * (truth + wobble * random.normal(size=len(truth)))
            prediction = shap.sum(axis=1)
            scores = {
                "val_rmse": 1.3 + 0.02 * number,
                "prediction_hash": f"{window_id}-{engine}-{seed}-{number}",
            }
            audit = {"base_value": 0.0, "n_rows": n_rows, "is_exact": True, "is_finite": True}
            audit |= {"additivity_error": 0.0, "prediction_std": prediction.std()}
            for place, method in enumerate(methods):
                # Other methods move credit between features, and still add up.
                moved = place * wobble * random.normal(size=shap.shape)
                models.append(
                    Model(
                        f"model_{number}",
                        shap + moved - moved.mean(axis=1, keepdims=True),
                        1 + 0.015 * number,
                        window_id,
                        seed,
                        engines[engine],
                        ("boosting", "forest")[number % 2],
                        method,
                        scores=scores,
                        audit=audit,
                    )
                )
            rows = pd.DataFrame({"row_id": range(n_rows), "prediction": prediction})
            parts.append(("predictions", rows.assign(**_keys(models[-1]))))
    more = {
        table: pd.concat(rows for other, rows in parts if other == table) for table in dict(parts)
    }
    columns = {"target": "y", "units": "y", "label_span": 1, "data_hash": "0" * 16} | columns
    return study(name, models, features, more=more, **columns)


def _keys(model):
    return {
        "engine": model.engine,
        "seed": model.seed,
        "window_id": model.window_id,
        "model": model.name,
    }


def _values(model, features):
    values = np.asarray(model.values, float)
    if values.ndim == 1:
        return "importances", pd.DataFrame({"feature": features, "value": values}).dropna()
    row_ids = range(len(values)) if model.row_ids is None else model.row_ids
    return "shap_values", _long(values, row_ids, features)


def _long(matrix, row_ids, features):
    return pd.DataFrame(
        {
            "row_id": np.repeat(row_ids, len(features)),
            "feature": np.tile(features, len(matrix)),
            "value": matrix.ravel(),
        }
    )


def _window_tables(window_id, X, actual, features):
    n = len(actual)
    steps = (window_id + 2) * n + np.arange(n)
    naive = {"last": np.roll(actual, 1), "seasonal": np.roll(actual, 7), "median": np.zeros(n)}
    periods = {
        "train": (0, steps[0] - n),
        "val": (steps[0] - n, steps[0]),
        "test": (steps[0], steps[0] + n),
    }
    window = {}
    for period, (start, stop) in periods.items():
        window[f"{period}_start"] = START + pd.Timedelta(days=start)
        window[f"{period}_end"] = START + pd.Timedelta(days=stop - 1)
        window[f"{period}_steps"] = window[f"n_{period}"] = stop - start
    rows = {"row_id": range(n), "time": START + pd.to_timedelta(steps, "D"), "step": steps}
    forecasts = pd.DataFrame(naive).reset_index(names="row_id").assign(period="test")
    tables = {
        "windows": pd.DataFrame([window]),
        "rows": pd.DataFrame(rows).assign(actual=actual, period="test"),
        "naive_forecasts": forecasts.melt(["row_id", "period"], None, "naive", "prediction"),
        "feature_values": _long(X, range(n), features),
    }
    return {table: frame.assign(window_id=window_id) for table, frame in tables.items()}
