"""Exact interventional Shapley values of the models that have them: trees and linear ones."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.explain.convert import to_trees
from rashomon_lab.training.explain.kernel.interventional import explain_trees

COLUMN_BY_COLUMN = (MaxAbsScaler, MinMaxScaler, RobustScaler, SimpleImputer, StandardScaler)


def explain_exactly(model: Any, X: np.ndarray, background: np.ndarray, cores: int) -> Attribution:
    """Raises NotApplicable for a model that is neither a sum of trees nor linear."""
    if isinstance(model, Pipeline):
        return _explain_pipeline(model, X, background, cores)
    if _is_linear(model) and model.coef_.size == X.shape[1]:
        in_float32 = model.coef_.dtype == np.float32
        intercept = np.asarray(model.intercept_).item()
        return explain_linear(model.coef_.ravel(), intercept, X, background, in_float32)
    return explain_trees(to_trees(model), X, background, cores)


def _is_linear(model: Any) -> bool:
    """Whether `predict` is X · coef + intercept. Generalised linear models have a link."""
    home = getattr(getattr(type(model), "predict", None), "__module__", "")
    is_plain = home.startswith("sklearn.linear_model.") and "._glm" not in home
    return is_plain and hasattr(model, "coef_") and not hasattr(model, "classes_")


def _explain_pipeline(
    pipeline: Pipeline, X: np.ndarray, background: np.ndarray, cores: int
) -> Attribution:
    """A step that changes each column on its own leaves every feature's value as it is."""
    rows = np.concatenate([X, background]).astype(np.float64)
    for _, step in pipeline.steps[:-1]:
        if type(step) not in COLUMN_BY_COLUMN or getattr(step, "add_indicator", False):
            raise NotApplicable(f"{type(step).__name__} may mix the columns")
        names = getattr(step, "feature_names_in_", None)
        rows = np.asarray(
            step.transform(rows if names is None else pd.DataFrame(rows, columns=names))
        )
        if rows.shape[1] != X.shape[1]:
            raise NotApplicable(f"{type(step).__name__} drops columns")
    return explain_exactly(pipeline[-1], rows[: len(X)], rows[len(X) :], cores)


def explain_linear(
    coefficients: np.ndarray,
    intercept: float,
    X: np.ndarray,
    background: np.ndarray,
    is_float32: bool = False,
) -> Attribution:
    centre = background.mean(axis=0, dtype=np.float64)
    return Attribution(
        values=(X - centre) * coefficients,
        base_value=float(intercept + centre @ coefficients),
        is_exact=True,
        float32_terms=len(coefficients) + 1 if is_float32 else 0,
    )
