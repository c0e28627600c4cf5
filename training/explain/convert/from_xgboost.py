"""XGBoost's trees, whose arrays are viewed in place in its binary format."""

import json
import re
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
import xgboost
from scipy.special import logit

from rashomon_lab.training.explain.attribution import NotApplicable, OtherScale
from rashomon_lab.training.explain.convert.numbers import as_numbers
from rashomon_lab.training.explain.trees import (
    Trees,
    category_edges,
    complement,
    from_local,
    threshold_for,
)

SUMS_TO_PREDICTION = {
    "rank:map",
    "rank:ndcg",
    "rank:pairwise",
    "reg:absoluteerror",
    "reg:pseudohubererror",
    "reg:quantileerror",
    "reg:squarederror",
    "reg:squaredlogerror",
}
LINKS = {
    **dict.fromkeys(["binary:logistic", "reg:logistic"], logit),
    **dict.fromkeys(["count:poisson", "reg:gamma", "reg:tweedie"], np.log),
    **dict.fromkeys(["survival:aft", "survival:cox"], np.log),
}
"""The base score is stored as a prediction, and these make a margin of it."""
DROPOUT = re.compile(rb"\x0bweight_drop\[#L(.{8})", re.DOTALL)
ARRAY = re.compile(rb"\[\$([dDUilL])#L(.{8})", re.DOTALL)
TYPES = {b"d": ">f4", b"D": ">f8", b"U": "u1", b"i": "i1", b"l": ">i4", b"L": ">i8"}


def to_trees(model: Any, raw: bool) -> Trees:
    booster = _booster(model)
    learner = _learner(booster)
    objective, shape = learner["objective"]["name"], learner["learner_model_param"]
    if int(shape["num_target"]) != 1 or int(shape["num_class"]) > 1:
        raise NotApplicable("the model has several outputs")
    if not raw and objective not in SUMS_TO_PREDICTION:
        raise OtherScale(f"trees with objective {objective} do not add up to the prediction")
    if learner["gradient_booster"]["name"] == "gblinear":
        raise NotApplicable("the booster is gblinear, which has no trees")

    saved = bytes(booster.save_raw("ubj"))
    field = _arrays(saved)
    if "left_children" not in field:
        raise NotApplicable("the booster has no trees")
    base_score = float(np.float32(shape["base_score"].strip("[]")))
    sizes = [len(tree) for tree in field["left_children"]]
    condition = np.concatenate(field["split_conditions"]).astype(np.float64)
    sets = {}
    for tree, start in enumerate(np.cumsum(sizes) - sizes):
        parts = (field[f"categories_{part}"][tree] for part in ("nodes", "segments", "sizes"))
        for node, first, size in zip(*parts, strict=True):
            go_right = category_edges(field["categories"][tree][first : first + size])
            sets[int(start + node)] = complement(go_right)
    return from_local(
        sizes,
        left=np.concatenate(field["left_children"]),
        right=np.concatenate(field["right_children"]),
        feature=np.concatenate(field["split_indices"]),
        threshold=threshold_for(condition, strict=True, rounds_x=True),
        missing_left=np.concatenate(field["default_left"]) > 0,
        value=condition * np.repeat(_tree_weights(saved, len(sizes)), sizes),
        offset=float(LINKS.get(objective, float)(base_score)),
        sets=sets,
        is_float32=True,
        cover=np.concatenate(field["sum_hessian"]),
    )


def read(model: Any, table: Any) -> np.ndarray:
    missing = getattr(model, "missing", np.nan)
    if _has_categories(table):
        # Each version matches levels to codes in a way of its own, so XGBoost is asked.
        levels = _booster(model).get_categories()
        known = None if levels.empty() else levels
        matrix = xgboost.DMatrix(
            table, missing=missing, enable_categorical=True, feature_types=known, nthread=1
        )
        return as_numbers(matrix.get_data(), absent=np.nan)
    numbers = as_numbers(table, absent=np.nan)
    if missing is None or np.isnan(missing):
        return numbers
    return np.where(numbers.astype(np.float32) == np.float32(missing), np.nan, numbers)


def margin(model: Any, table: Any) -> np.ndarray:
    if isinstance(model, xgboost.Booster):
        return model.inplace_predict(table, predict_type="margin")
    return model.predict(table, output_margin=True)


def is_classifier(model: Any) -> bool:
    if not isinstance(model, xgboost.Booster):
        return False
    return _learner(model)["objective"]["name"].startswith(("binary:", "multi:"))


def _has_categories(table: Any) -> bool:
    if isinstance(table, pd.DataFrame):
        return any(isinstance(kind, pd.CategoricalDtype) for kind in table.dtypes)
    frame = nw.from_native(table, eager_only=True, pass_through=True)
    return any(kind in (nw.Categorical, nw.Enum) for kind in getattr(frame, "schema", {}).values())


def _learner(booster: Any) -> dict[str, Any]:
    return json.loads(booster.save_config())["learner"]


def _tree_weights(saved: bytes, count: int) -> np.ndarray:
    """Dropout leaves each tree with a weight, whatever the booster is called."""
    found = DROPOUT.search(saved)
    if not found or not int.from_bytes(found[1]):
        return np.ones(count)
    marked = np.frombuffer(saved, [("type", "S1"), ("weight", ">f4")], count, found.end())
    return marked["weight"].astype(np.float64)


def _booster(model: Any) -> Any:
    if not hasattr(model, "get_booster"):
        return model
    # The estimator predicts with the trees up to its best round; a bare Booster with all.
    booster = model.get_booster()
    best = booster.attr("best_iteration")
    return booster if best is None else booster[: int(best) + 1]


def _arrays(raw: bytes) -> dict[str, list[np.ndarray]]:
    """Every typed array of the UBJSON document, by key, without making a Python number of any."""
    found: dict[str, list[np.ndarray]] = {}
    position = raw.index(b"\x05trees[")
    while array := ARRAY.search(raw, position):
        # A key's length stands before it in eight bytes, of which only the last is not zero.
        key = raw[raw.rindex(b"\0", 0, array.start()) + 2 : array.start()].decode()
        values = np.frombuffer(raw, TYPES[array[1]], int.from_bytes(array[2]), array.end())
        found.setdefault(key, []).append(values)
        position = array.end() + values.nbytes
    return found
