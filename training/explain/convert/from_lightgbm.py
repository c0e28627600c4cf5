"""LightGBM's trees, read from its text format one field at a time for all trees."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.training.explain.attribution import NotApplicable, OtherScale
from rashomon_lab.training.explain.convert.numbers import as_numbers
from rashomon_lab.training.explain.trees import Trees, category_edges, union

SUMS_TO_PREDICTION = {
    *("regression", "regression_l1", "huber", "fair", "quantile", "mape"),
    *("lambdarank", "rank_xendcg", "custom"),
}
ZERO = float(np.float32(1e-35))
"""LightGBM reads anything this close to zero as zero."""
BELOW_ZERO = float(np.nextafter(-ZERO, -1))
NONE_IS_MISSING, ZERO_IS_MISSING = 0, 1


def to_trees(model: Any, raw: bool) -> Trees:
    text = _booster(model).model_to_string()
    header = text[: text.find("\nTree=")]
    objective = _objective(header)
    if "\nnum_tree_per_iteration=1\n" not in header:
        raise NotApplicable("the model has several outputs")
    if not raw and (objective not in SUMS_TO_PREDICTION or hasattr(model, "predict_proba")):
        raise OtherScale(f"trees with objective {objective} do not add up to the prediction")
    if "\nis_linear=1" in text:
        raise NotApplicable("the trees have linear models in their leaves")

    def field(name: str, dtype: type = np.int64) -> np.ndarray:
        return np.fromstring(" ".join(re.findall(f"\n{name}=(.+)", text)), dtype, sep=" ")

    # All splits come first, then all leaves. LightGBM writes leaf i of a tree as ~i.
    leaves = field("num_leaves")
    splits = leaves - 1
    first_split = np.cumsum(splits) - splits
    first_leaf = np.cumsum(leaves) - leaves + splits.sum()
    tree = np.repeat(np.arange(len(leaves)), splits)

    def children(name: str) -> np.ndarray:
        child = field(name)
        return np.where(child < 0, first_leaf[tree] + ~child, first_split[tree] + child)

    def per_node(of_splits: np.ndarray) -> np.ndarray:
        return np.concatenate([of_splits, np.full(leaves.sum(), -1).astype(of_splits.dtype)])

    kind = field("decision_type")
    is_category, default_left, missing = kind & 1 > 0, kind & 2 > 0, kind >> 2
    threshold = field("threshold", np.float64)
    threshold[(threshold >= -ZERO) & (threshold < 0)] = BELOW_ZERO
    threshold[(threshold >= 0) & (threshold < ZERO)] = ZERO
    missing_left = np.where(missing == NONE_IS_MISSING, threshold >= 0, default_left) & ~is_category

    sets = {
        node: _with_zero_as_missing(threshold[node], default_left[node])
        for node in np.flatnonzero((missing == ZERO_IS_MISSING) & ~is_category).tolist()
    }
    if is_category.any():
        sets.update(zip(np.flatnonzero(is_category).tolist(), _category_sets(text), strict=True))

    trees = Trees(
        roots=np.where(splits > 0, first_split, first_leaf),
        left=per_node(children("left_child")),
        right=per_node(children("right_child")),
        feature=per_node(field("split_feature")),
        threshold=per_node(threshold),
        missing_left=per_node(missing_left),
        value=np.concatenate([np.zeros(splits.sum()), field("leaf_value", np.float64)]),
        sets=sets,
        cover=np.concatenate([np.zeros(splits.sum()), field("leaf_count")]),
    )
    return trees.scaled(_scale(header, len(leaves)))


def read(model: Any, table: Any) -> np.ndarray:
    if not isinstance(table, pd.DataFrame):
        # LightGBM rounds an array of integers to float32, though not a frame of them.
        return as_numbers(table if table.dtype.kind in "fO" else table.astype(np.float32))
    columns = [i for i, kind in enumerate(table.dtypes) if isinstance(kind, pd.CategoricalDtype)]
    levels = _booster(model).pandas_categorical
    if levels is None:
        levels = [table.iloc[:, i].cat.categories for i in columns]
    # A frame of numbers alone holds the codes themselves.
    return as_numbers(table, dict(zip(columns, levels, strict=False)))


def margin(model: Any, table: Any) -> np.ndarray:
    booster = _booster(model)
    rounds = booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
    scale = _scale(booster.model_to_string(num_iteration=1), rounds)
    return model.predict(table, raw_score=True) * scale


def is_classifier(model: Any) -> bool:
    if not hasattr(model, "model_to_string"):
        return False
    return _objective(model.model_to_string(num_iteration=1)).startswith(("binary", "multiclass"))


def _booster(model: Any) -> Any:
    return getattr(model, "booster_", model)


def _objective(header: str) -> str:
    found = re.search(r"\nobjective=(.*)", header)
    return found[1] if found else "custom"


def _scale(header: str, rounds: int) -> float:
    """From the sum of the trees to the margin: a forest averages, and a sigmoid has a slope."""
    slope = re.match(r"binary sigmoid:(\S+)", _objective(header))
    return (float(slope[1]) if slope else 1.0) / (rounds if "\naverage_output" in header else 1)


def _with_zero_as_missing(threshold: float, missing_left: bool) -> np.ndarray:
    if missing_left:
        return union([(-np.inf, threshold), (BELOW_ZERO, ZERO)])
    return union([(-np.inf, min(threshold, BELOW_ZERO)), (ZERO, threshold)])


def _category_sets(text: str) -> list[np.ndarray]:
    """The categories that go left, for each such split in the order of the nodes."""
    sets = []
    for bounds, words in re.findall(r"\ncat_boundaries=(.+)\ncat_threshold=(.+)", text):
        cuts = np.fromstring(bounds, np.int64, sep=" ")[1:-1]
        for bitset in np.split(np.fromstring(words, "<u4", sep=" "), cuts):
            codes = np.flatnonzero(np.unpackbits(bitset.view(np.uint8), bitorder="little"))
            edges = category_edges(codes)
            # LightGBM truncates, so category 0 starts just above -1.
            edges[0] = -1 if codes[0] == 0 else edges[0]
            sets.append(edges)
    return sets
