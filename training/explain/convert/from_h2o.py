"""H2O's GBM, XGBoost, DRF and XRT, read tree by tree through its public `H2OTree`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from h2o.exceptions import H2OResponseError
from h2o.tree import H2OTree

from rashomon_lab.training.explain.trees import Trees, add, threshold_for

XGBOOST_BASE_SCORE = 0.5


def to_trees(model: Any, columns: Sequence[str]) -> Trees:
    """H2O drops constant columns, so features are found by their names in `columns`."""
    indices = {name: index for index, name in enumerate(columns)}
    count = int(model.summary()["number_of_trees"][0])
    parts = [_tree(model, number, indices) for number in range(count)]
    # A model that the budget cut short has more trees than its summary knows of.
    with suppress(H2OResponseError):
        while True:
            parts.append(_tree(model, len(parts), indices))
    trees = add(parts)
    if model.algo == "drf":
        return trees.scaled(1 / len(parts))
    output = model._model_json["output"]
    if model.algo != "xgboost":
        return replace(trees, offset=output["init_f"])
    # A classifier's base score is a probability, whose log-odds are 0.
    return replace(trees, offset=XGBOOST_BASE_SCORE * (output["model_category"] != "Binomial"))


def _tree(model: Any, number: int, indices: dict[str, int]) -> Trees:
    tree = H2OTree(model, number, plain_language_rules="FALSE")
    cuts = np.array(tree.thresholds, np.float32)
    threshold = threshold_for(cuts, strict=True, rounds_x=model.algo == "xgboost")
    missing_left = np.array([side == "LEFT" for side in tree.nas])
    # A split with no threshold parts missing values from all others.
    threshold[np.isnan(cuts)] = np.where(missing_left, -np.inf, np.inf)[np.isnan(cuts)]
    return Trees(
        roots=np.array([0]),
        left=np.array(tree.left_children),
        right=np.array(tree.right_children),
        feature=np.array([indices.get(name, 0) for name in tree.features]),
        threshold=threshold,
        missing_left=missing_left,
        value=np.array(tree.predictions, np.float32).astype(np.float64),
        is_float32=True,
    )
