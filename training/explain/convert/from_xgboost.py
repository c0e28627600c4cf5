"""XGBoost's trees, whose arrays are viewed in place in its binary format."""

import json
import re
from typing import Any

import numpy as np

from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.trees import (
    Trees,
    category_edges,
    complement,
    from_local,
    threshold_for,
)

SUMS_TO_PREDICTION = {
    "reg:absoluteerror",
    "reg:pseudohubererror",
    "reg:quantileerror",
    "reg:squarederror",
    "reg:squaredlogerror",
}
ARRAY = re.compile(rb"\[\$([dDUilL])#L(.{8})", re.DOTALL)
TYPES = {b"d": ">f4", b"D": ">f8", b"U": "u1", b"i": "i1", b"l": ">i4", b"L": ">i8"}


def to_trees(model: Any) -> Trees:
    booster = _booster(model)
    learner = json.loads(booster.save_config())["learner"]
    objective, shape = learner["objective"]["name"], learner["learner_model_param"]
    if objective not in SUMS_TO_PREDICTION or int(shape["num_target"]) != 1:
        raise NotApplicable(f"trees with objective {objective} do not add up to one prediction")
    if learner["gradient_booster"]["name"] != "gbtree":
        raise NotApplicable(f"the booster is {learner['gradient_booster']['name']}")
    if not np.isnan(getattr(model, "missing", np.nan)):
        raise NotApplicable("the model has a code of its own for missing values")

    field = _arrays(bytes(booster.save_raw("ubj")))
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
        value=condition,
        offset=float(np.float32(shape["base_score"].strip("[]"))),
        sets=sets,
        is_float32=True,
    )


def text_levels(model: Any, text_columns: list[int]) -> dict[int, list[Any]]:
    stored = _booster(model).get_categories(export_to_arrow=True)
    levels = [] if stored.empty() else [values for _, values in stored.to_arrow()]
    known = {i: values.to_pylist() for i, values in enumerate(levels) if values is not None}
    if sorted(known) != text_columns:
        raise NotApplicable("the model does not record the levels of these columns")
    return known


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
