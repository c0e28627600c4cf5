"""Follow each column through scikit-learn's preprocessing.

A variable is one player, however many columns the steps make of it. That gives the Shapley values
of the whole pipeline as long as no column is made from two variables.
"""

import copy
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn import feature_selection, impute, preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, Pipeline

from rashomon_lab.training.explain.attribution import NotApplicable

COLUMN_BY_COLUMN = {
    feature_selection.SelectFromModel,
    feature_selection.SelectKBest,
    feature_selection.SelectPercentile,
    feature_selection.VarianceThreshold,
    impute.MissingIndicator,
    impute.SimpleImputer,
    preprocessing.Binarizer,
    preprocessing.KBinsDiscretizer,
    preprocessing.MaxAbsScaler,
    preprocessing.MinMaxScaler,
    preprocessing.OneHotEncoder,
    preprocessing.OrdinalEncoder,
    preprocessing.PowerTransformer,
    preprocessing.QuantileTransformer,
    preprocessing.RobustScaler,
    preprocessing.SplineTransformer,
    preprocessing.StandardScaler,
    preprocessing.TargetEncoder,
}


def transform(steps: Sequence[Any], table: Any) -> Any:
    """What the last model of a pipeline is given, in the types that the steps give it."""
    if steps:
        table = table.copy()  # A step with copy=False writes into its input.
    for step in steps:
        table = step.transform(table)
    return table


def with_names(table: Any, steps: Sequence[Any]) -> Any:
    """An array as the frame that the first step was fitted on, if it was fitted on one."""
    names = getattr(steps[0], "feature_names_in_", None) if steps else None
    is_bare = names is not None and isinstance(table, np.ndarray)
    return pd.DataFrame(table, columns=names) if is_bare else table


def variables_after(steps: Sequence[Any], variables: np.ndarray) -> np.ndarray:
    """For each column that the steps give, the one of `variables` that it is made from."""
    for step in steps:
        variables = _after(step, variables)
    return variables


def _after(step: Any, variables: np.ndarray) -> np.ndarray:
    kind = type(step)
    if step is None or step == "passthrough":
        return variables
    if step == "drop":
        return variables[:0]
    if kind is Pipeline:
        return variables_after([each for _, each in step.steps], variables)
    if kind is FeatureUnion:
        return np.concatenate([_after(each, variables) for _, each in step.transformer_list])
    if kind is ColumnTransformer:
        return _side_by_side(step, variables)
    if kind is preprocessing.FunctionTransformer and _is_cell_by_cell(step.func):
        return variables
    if kind not in COLUMN_BY_COLUMN:
        raise NotApplicable(f"{kind.__name__} may mix the columns")
    # These steps name each output after its input, so names that cannot be confused tell which.
    unnamed = copy.copy(step)
    vars(unnamed).pop("feature_names_in_", None)
    names = unnamed.get_feature_names_out([f"\1{variable}\1" for variable in variables])
    found = [re.search("\1([0-9]+)\1", name) for name in names]
    if not all(found):
        raise NotApplicable(f"{kind.__name__} does not say where its columns come from")
    return np.array([int(match[1]) for match in found if match], np.int64)


def _side_by_side(step: ColumnTransformer, variables: np.ndarray) -> np.ndarray:
    parts = [variables[:0]]
    for name, part, _ in step.transformers_:
        given, made = (
            variables[step._transformer_to_input_indices[name]],
            step.output_indices_[name],
        )
        if len(set(given)) == 1:  # Whatever the step is, it has nothing to mix.
            parts.append(np.full(made.stop - made.start, given[0]))
        elif made.stop > made.start:
            parts.append(_after(part, given))
    return np.concatenate(parts)


def _is_cell_by_cell(function: Any) -> bool:
    return function is None or (isinstance(function, np.ufunc) and function.signature is None)
