"""Explain a fitted model on the user's own frames or arrays."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.explain.convert import text_levels
from rashomon_lab.training.explain.exact import explain_exactly
from rashomon_lab.training.explain.sampling import sample_shapley


def explain_table(model: Any, X: Any, background: Any, cores: int, seed: int) -> Attribution:
    """Exact values where the model allows, and sampled ones otherwise."""
    _check(model, X, background)
    if not isinstance(X, pd.DataFrame):
        X, background = (np.asarray(rows, np.float64) for rows in (X, background))
        with suppress(NotApplicable):
            return explain_exactly(model, X, background, cores)
        return sample_shapley(lambda rows: _predict(model, rows), X, background, None, seed)

    background = pd.DataFrame(background, columns=X.columns)
    text = [i for i, kind in enumerate(X.dtypes) if not pd.api.types.is_numeric_dtype(kind)]
    with suppress(NotApplicable):
        levels = text_levels(model, text) if text else {}
        return explain_exactly(model, _coded(X, levels), _coded(background, levels), cores)

    # Sampling only mixes rows, so it can mix codes, of which the model sees the original values.
    both = pd.concat([X, background], ignore_index=True)
    coded = [both.iloc[:, i].factorize(use_na_sentinel=False) for i in range(X.shape[1])]
    codes = np.column_stack([column for column, _ in coded]).astype(np.float64)

    def predict(rows: np.ndarray) -> np.ndarray:
        columns = {i: values.take(rows[:, i].astype(int)) for i, (_, values) in enumerate(coded)}
        return _predict(model, pd.DataFrame(columns).set_axis(X.columns, axis=1))

    return sample_shapley(predict, codes[: len(X)], codes[len(X) :], None, seed)


def _check(model: Any, X: Any, background: Any) -> None:
    if not hasattr(model, "predict") or hasattr(model, "predict_proba"):
        raise InputError(f"explain takes a fitted regressor, which {type(model).__name__} is not.")
    for name, rows in (("X", X), ("background", background)):
        if np.ndim(rows) != 2 or not len(rows):
            raise InputError(f"{name} must be a table with rows, but has shape {np.shape(rows)}.")
    width = np.shape(X)[1]
    names = [str(name) for name in getattr(X, "columns", [])]
    if np.shape(background)[1] != width or (
        names and set(names) != {str(name) for name in getattr(background, "columns", names)}
    ):
        raise InputError("X and background must have the same columns.")

    fitted = _fitted_names(model)
    if len(fitted) not in (0, width):
        raise InputError(f"The model was fitted on {len(fitted)} columns, but X has {width}.")
    # LightGBM writes spaces as underscores, and libraries invent names for an array's columns.
    spelt = [[name.replace(" ", "_") for name in each] for each in (names, fitted)]
    is_invented = all(name in (f"{i}", f"Column_{i}") for i, name in enumerate(fitted))
    if names and not is_invented and spelt[0] != spelt[1]:
        raise InputError(f"X must have the model's columns, in its order: {', '.join(fitted)}.")


def _fitted_names(model: Any) -> list[str]:
    for attribute in ("feature_names_in_", "feature_names_", "feature_names", "feature_name"):
        names = getattr(model, attribute, None)
        if names is not None:
            return [str(name) for name in (names() if callable(names) else names)]
    return [str(i) for i in range(getattr(model, "n_features_in_", 0))]


def _coded(frame: pd.DataFrame, levels: dict[int, list[Any]]) -> np.ndarray:
    if levels:
        frame = frame.copy()
    for i, known in levels.items():
        codes = pd.Index(known).get_indexer(frame.iloc[:, i].astype(object))
        frame.isetitem(i, np.where(codes < 0, np.nan, codes))
    return frame.to_numpy(np.float64, na_value=np.nan)


def _predict(model: Any, rows: Any) -> np.ndarray:
    if type(model).__module__ == "xgboost.core":
        return model.inplace_predict(rows)
    predictions = np.asarray(model.predict(rows), np.float64)
    if predictions.size != len(rows):
        raise InputError("explain takes a model with one output, and this one has several.")
    return predictions.ravel()
