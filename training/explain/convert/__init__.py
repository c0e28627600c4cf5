"""Each library's trees in the kernel's flat form, routed exactly as that library routes them.

A library's module has four functions:

- `to_trees(model, raw)`: the trees whose sum is the prediction, or with `raw` the margin;
- `read(model, table)`: a frame or an array as the numbers that those trees split;
- `margin(model, table)`: the library's own output before the link, in log-odds for a classifier;
- `is_classifier(model)`.
"""

import importlib
from types import ModuleType
from typing import Any

from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline

from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.trees import Trees

LIBRARIES = ("catboost", "lightgbm", "sklearn", "xgboost")
PREDICTING = {"predict", "predict_proba", "decision_function", "inplace_predict"}


def to_trees(model: Any, raw: bool | None = None) -> Trees:
    """The trees whose sum is the model's output; raises NotApplicable where there are none.

    That output is the margin if `raw`, which is the default for a classifier. Otherwise it is the
    prediction, or a classifier's probability.
    """
    return converter(model).to_trees(model, is_classifier(model) if raw is None else raw)


def converter(model: Any) -> ModuleType:
    library = library_of(model)
    if library is None:
        raise NotApplicable(f"{type(model).__name__} is not a tree model of a known library")
    return importlib.import_module(f"{__name__}.from_{library}")


def library_of(model: Any) -> str | None:
    """The known library that wrote all of the model's ways to predict, if there is one.

    This turns away a subclass that predicts something other than what it has fitted.
    """
    if PREDICTING & set(getattr(model, "__dict__", ())):
        return None
    authors = [
        kind.__module__.partition(".")[0]
        for kind in type(model).__mro__
        if PREDICTING & set(vars(kind))
    ]
    return authors[0] if authors and set(authors) <= set(LIBRARIES) else None


def unwrap(model: Any) -> tuple[list[Any], Any]:
    """The steps that a table goes through, and the model that then predicts from it."""
    if isinstance(model, Pipeline) and library_of(model) == "sklearn":
        steps, last = unwrap(model.steps[-1][1])
        return [
            step for _, step in model.steps[:-1] if step not in (None, "passthrough")
        ] + steps, last
    if type(model) in (GridSearchCV, RandomizedSearchCV) and hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_)
    return unwrap(model.estimator) if type(model) is FrozenEstimator else ([], model)


def is_classifier(model: Any) -> bool:
    last = unwrap(model)[1]
    if hasattr(last, "predict_proba"):
        return True
    return library_of(last) is not None and converter(last).is_classifier(last)
