"""CatBoost's trees, read from its JSON export."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import from_json

from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.trees import Trees, from_local, threshold_for

SUMS_TO_PREDICTION = {"Expectile", "Huber", "LogCosh", "Lq", "MAE", "MAPE", "Quantile", "RMSE"}
ON_CATEGORIES = "CatBoost's splits on text depend on target statistics and hashes"

Nodes = tuple[list[int], np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""The trees' sizes, and for each node: left, right, feature, border and value."""


def to_trees(model: Any) -> Trees:
    loss = model.get_all_params()["loss_function"].partition(":")[0]
    if loss not in SUMS_TO_PREDICTION:
        raise NotApplicable(f"trees with loss {loss} do not add up to the prediction")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        saved = from_json(path.read_bytes())
    if set(saved["features_info"]) != {"float_features"}:
        raise NotApplicable(ON_CATEGORIES)

    is_symmetric = "oblivious_trees" in saved
    nodes = _symmetric(saved["oblivious_trees"]) if is_symmetric else _nested(saved["trees"])
    sizes, left, right, feature, border, value = nodes
    features = saved["features_info"]["float_features"]
    missing_left = np.array([each["nan_value_treatment"] != "AsTrue" for each in features])
    scale, (bias,) = saved["scale_and_bias"]
    return from_local(
        sizes,
        left=left,
        right=right,
        feature=feature,
        threshold=threshold_for(border.astype(np.float32), strict=False, rounds_x=True),
        missing_left=missing_left[feature],
        value=value * scale,
        offset=bias,
    )


def text_levels(model: Any, text_columns: list[int]) -> dict[int, list[Any]]:
    raise NotApplicable(ON_CATEGORIES)


def _symmetric(trees: list[dict[str, Any]]) -> Nodes:
    """Lay each tree out as a heap. Its last split is the root's, so the leaves keep their order."""
    splits = [split for tree in trees for split in tree["splits"] or []]
    depths = np.array([len(tree["splits"] or []) for tree in trees])
    sizes = 2 ** (depths + 1) - 1
    node = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    level = np.frexp(node + 1)[1] - 1
    is_leaf = level == np.repeat(depths, sizes)
    split = np.where(is_leaf, -1, np.repeat(np.cumsum(depths), sizes) - 1 - level)
    value = np.zeros(len(node))
    value[is_leaf] = np.concatenate([tree["leaf_values"] for tree in trees])
    feature = np.array([*(each["float_feature_index"] for each in splits), 0])[split]
    border = np.array([*(each["border"] for each in splits), 0.0])[split]
    return list(sizes), np.where(is_leaf, -1, 2 * node + 1), 2 * node + 2, feature, border, value


def _nested(trees: list[dict[str, Any]]) -> Nodes:
    sizes, rows = [], []
    for tree in trees:
        queue = [tree]
        for node in queue:
            if "split" in node:
                split = node["split"]
                rows.append((len(queue), split["float_feature_index"], split["border"], 0.0))
                queue += [node["left"], node["right"]]
            else:
                rows.append((-1, 0, 0.0, node["value"]))
        sizes.append(len(queue))
    left, feature, border, value = (np.array(column) for column in zip(*rows, strict=True))
    return sizes, left, left + 1, feature, border, value
