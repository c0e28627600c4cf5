"""CatBoost's trees, read from its JSON export."""

import tempfile
from pathlib import Path
from typing import Any

import catboost
import numpy as np
from pydantic_core import from_json

from rashomon_lab.training.explain.attribution import NotApplicable, OtherScale
from rashomon_lab.training.explain.convert.numbers import as_numbers
from rashomon_lab.training.explain.trees import Trees, from_local, threshold_for

EXPONENTIATED = {"Poisson", "Tweedie", "SurvivalAft"}
"""The losses under which a regressor's prediction is not the sum of its trees."""

Nodes = tuple[list[int], np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""The trees' sizes, and for each node: left, right, feature, border, value and cover."""


def to_trees(model: Any, raw: bool) -> Trees:
    if not raw and (is_classifier(model) or _has_link(model)):
        raise OtherScale(f"trees with loss {_loss(model)} do not add up to the prediction")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        saved = from_json(path.read_bytes())
    if set(saved["features_info"]) != {"float_features"}:
        raise NotApplicable("CatBoost's splits on text depend on target statistics and hashes")
    scale, biases = saved["scale_and_bias"]
    if len(biases) > 1:
        raise NotApplicable("the model has several outputs")

    is_symmetric = "oblivious_trees" in saved
    nodes = _symmetric(saved["oblivious_trees"]) if is_symmetric else _nested(saved["trees"])
    sizes, left, right, feature, border, value, cover = nodes
    features = saved["features_info"]["float_features"]
    missing_left = np.array([each["nan_value_treatment"] != "AsTrue" for each in features])
    return from_local(
        sizes,
        left=left,
        right=right,
        feature=feature,
        threshold=threshold_for(border.astype(np.float32), strict=False, rounds_x=True),
        missing_left=missing_left[feature],
        value=value * scale,
        offset=sum(biases),
        cover=cover if cover.any() else None,
    )


def read(model: Any, table: Any) -> np.ndarray:
    return as_numbers(table)


def margin(model: Any, table: Any) -> np.ndarray:
    return catboost.CatBoost.predict(model, table, prediction_type="RawFormulaVal")


def is_classifier(model: Any) -> bool:
    return isinstance(model, catboost.CatBoostClassifier)


def _has_link(model: Any) -> bool:
    return isinstance(model, catboost.CatBoostRegressor) and _loss(model) in EXPONENTIATED


def _loss(model: Any) -> str:
    """A sum of models records none."""
    saved = from_json(model.get_metadata().get("params", "{}"))
    return saved.get("loss_function", {}).get("type", "unknown")


def _symmetric(trees: list[dict[str, Any]]) -> Nodes:
    """Lay each tree out as a heap. Its last split is the root's, so the leaves keep their order."""
    splits = [split for tree in trees for split in tree["splits"] or []]
    depths = np.array([len(tree["splits"] or []) for tree in trees])
    sizes = 2 ** (depths + 1) - 1
    node = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    level = np.frexp(node + 1)[1] - 1
    is_leaf = level == np.repeat(depths, sizes)
    split = np.where(is_leaf, -1, np.repeat(np.cumsum(depths), sizes) - 1 - level)
    value, cover = np.zeros((2, len(node)))
    value[is_leaf] = np.concatenate([tree["leaf_values"] for tree in trees])
    if all(tree.get("leaf_weights") for tree in trees):
        cover[is_leaf] = np.concatenate([tree["leaf_weights"] for tree in trees])
    feature = np.array([*(each["float_feature_index"] for each in splits), 0])[split]
    border = np.array([*(each["border"] for each in splits), 0.0])[split]
    left = np.where(is_leaf, -1, 2 * node + 1)
    return list(sizes), left, 2 * node + 2, feature, border, value, cover


def _nested(trees: list[dict[str, Any]]) -> Nodes:
    sizes, rows = [], []
    for tree in trees:
        queue = [tree]
        for node in queue:
            if "split" in node:
                split = node["split"]
                rows.append((len(queue), split["float_feature_index"], split["border"], 0.0, 0.0))
                queue += [node["left"], node["right"]]
            else:
                rows.append((-1, 0, 0.0, node["value"], node.get("weight", 0.0)))
        sizes.append(len(queue))
    left, feature, border, value, cover = (np.array(column) for column in zip(*rows, strict=True))
    return sizes, left, left + 1, feature, border, value, cover
