"""scikit-learn's trees, forests and boosting."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.dummy import DummyRegressor
from sklearn.tree import DecisionTreeRegressor

from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.trees import Trees, complement, from_local, threshold_for, union


def to_trees(model: Any) -> Trees:
    if isinstance(model, DecisionTreeRegressor):
        return _sum_of([model])
    if isinstance(model, ensemble.RandomForestRegressor | ensemble.ExtraTreesRegressor):
        return _sum_of(model.estimators_).scaled(1 / len(model.estimators_))
    if isinstance(model, ensemble.GradientBoostingRegressor):
        return _boosting(model)
    if isinstance(model, ensemble.HistGradientBoostingRegressor):
        return _histogram_boosting(model)
    raise NotApplicable(f"{type(model).__name__} is not a sum of trees")


def text_levels(model: Any, text_columns: list[int]) -> dict[int, list[Any]]:
    levels = _levels(model)
    if not set(text_columns) <= set(levels):
        raise NotApplicable("the model has no levels for these columns")
    # Categories that are numbers are split by their own values, and need no other code.
    return {i: list(levels[i]) for i in text_columns if levels[i].dtype == object}


def _sum_of(estimators: Any) -> Trees:
    trees = [estimator.tree_ for estimator in estimators]
    if trees[0].n_outputs != 1:
        raise NotApplicable("the model has several outputs")

    def field(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees]).ravel()

    return from_local(
        [tree.node_count for tree in trees],
        left=field("children_left"),
        right=field("children_right"),
        feature=field("feature"),
        threshold=threshold_for(field("threshold"), strict=False, rounds_x=True),
        missing_left=field("missing_go_to_left") > 0,
        value=field("value"),
    )


def _boosting(model: Any) -> Trees:
    trees = _sum_of(model.estimators_[:, 0]).scaled(model.learning_rate)
    if isinstance(model.init_, DummyRegressor):
        return replace(trees, offset=model.init_.constant_.item())
    if model.init_ != "zero":
        raise NotApplicable("the boosting starts from another model")
    return trees


def _histogram_boosting(model: Any) -> Trees:
    if model.loss not in ("squared_error", "absolute_error", "quantile"):
        raise NotApplicable(f"trees with loss {model.loss} do not add up to the prediction")
    predictors = [predictor for (predictor,) in model._predictors]
    sizes = [len(predictor.nodes) for predictor in predictors]
    nodes = np.concatenate([predictor.nodes for predictor in predictors])
    is_split = nodes["is_leaf"] == 0
    levels = _levels(model)
    # The model moves its columns of categories to the front.
    columns = np.array([*levels, *(i for i in range(model.n_features_in_) if i not in levels)])
    feature = columns[nodes["feature_idx"]]
    tree = np.repeat(np.arange(len(sizes)), sizes)
    sets = {
        node: _category_set(
            predictors[tree[node]].raw_left_cat_bitsets[nodes["bitset_idx"][node]],
            levels[feature[node]],
            nodes["missing_go_to_left"][node],
        )
        for node in np.flatnonzero(is_split & (nodes["is_categorical"] > 0)).tolist()
    }
    return from_local(
        sizes,
        left=np.where(is_split, nodes["left"].astype(np.int64), -1),
        right=nodes["right"],
        feature=feature,
        threshold=nodes["num_threshold"],
        missing_left=nodes["missing_go_to_left"] > 0,
        value=nodes["value"],
        offset=model._baseline_prediction.item(),
        sets=sets,
    )


def _levels(model: Any) -> dict[int, np.ndarray]:
    if getattr(model, "is_categorical_", None) is None:
        return {}
    encoder = model._preprocessor.named_transformers_["encoder"]
    columns = np.flatnonzero(model.is_categorical_).tolist()
    # A missing value is not equal to itself, and is no level.
    present = [levels[levels == levels] for levels in encoder.categories_]
    return dict(zip(columns, present, strict=True))


def _category_set(bitset: np.ndarray, levels: np.ndarray, missing_left: bool) -> np.ndarray:
    """Unknown categories go where missing values go, so list the known ones of the other side."""
    goes_left = np.unpackbits(bitset.view(np.uint8), bitorder="little")[: len(levels)] > 0
    codes = np.arange(len(levels)) if levels.dtype == object else levels
    others = codes[goes_left != bool(missing_left)].astype(np.float64)
    edges = union([(np.nextafter(code, -np.inf), code) for code in others])
    return complement(edges) if missing_left else edges
