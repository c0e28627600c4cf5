"""Each library's trees in the kernel's flat form, routed exactly as that library routes them."""

import importlib
from types import ModuleType
from typing import Any

from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.trees import Trees

LIBRARIES = ("catboost", "lightgbm", "sklearn", "xgboost")


def to_trees(model: Any) -> Trees:
    """The trees whose sum is `model.predict`; raises NotApplicable where there are none."""
    return _converter(model).to_trees(model)


def text_levels(model: Any, text_columns: list[int]) -> dict[int, list[Any]]:
    """For each column of categories, the levels in the order of the codes in `to_trees`."""
    return _converter(model).text_levels(model, text_columns)


def _converter(model: Any) -> ModuleType:
    # Asking who wrote `predict` turns away subclasses that predict something other than the trees.
    predict = getattr(type(model), "predict", None)
    library = getattr(predict, "__module__", "").partition(".")[0]
    if library not in LIBRARIES:
        raise NotApplicable(f"{type(model).__name__} is not a tree model of a known library")
    return importlib.import_module(f"{__name__}.from_{library}")
