"""scikit-learn's trees, forests and boosting."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.base import ClassifierMixin
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.tree import BaseDecisionTree

from rashomon_lab.training.explain.attribution import NotApplicable, OtherScale
from rashomon_lab.training.explain.convert.numbers import as_numbers, log_odds
from rashomon_lab.training.explain.linear import Linear
from rashomon_lab.training.explain.trees import Trees, complement, from_local, threshold_for, union

FORESTS = (
    *(ensemble.RandomForestRegressor, ensemble.ExtraTreesRegressor),
    *(ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier),
)
BOOSTING = (ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier)
HISTOGRAM = (ensemble.HistGradientBoostingRegressor, ensemble.HistGradientBoostingClassifier)


def to_trees(model: Any, raw: bool) -> Trees:
    if len(getattr(model, "classes_", "01")) != 2:
        raise NotApplicable("the model does not have two classes")
    in_log_odds = raw and is_classifier(model)
    if isinstance(model, BaseDecisionTree):
        tree = _sum_of([model])
        return replace(tree, value=log_odds(tree.value)) if in_log_odds else tree
    if isinstance(model, FORESTS):
        if in_log_odds:
            raise OtherScale("a forest averages probabilities, which is not a sum in log-odds")
        return _sum_of(model.estimators_).scaled(1 / len(model.estimators_))
    if not isinstance(model, BOOSTING + HISTOGRAM):
        raise NotApplicable(f"{type(model).__name__} is not a sum of trees")
    _refuse_link(model, raw)
    trees = _boosting(model) if isinstance(model, BOOSTING) else _histogram_boosting(model)
    return trees.scaled(_slope(model))


def is_linear(model: Any) -> bool:
    """Whether the model's margin is X · coef + intercept."""
    home = getattr(getattr(type(model), "predict", None), "__module__", "")
    return home.startswith("sklearn.linear_model.") and hasattr(model, "coef_")


def to_linear(model: Any, raw: bool) -> Linear:
    _refuse_link(model, raw)
    if getattr(model, "loss", None) == "modified_huber":
        raise NotApplicable("under the modified Huber loss the margin is not the log-odds")
    if model.coef_.size != model.n_features_in_ or np.size(model.intercept_) != 1:
        raise NotApplicable("the model has several outputs")
    coefficients = as_numbers(model.coef_).ravel()
    return Linear(coefficients, np.asarray(model.intercept_).item(), model.coef_.dtype == "float32")


def read(model: Any, table: Any) -> np.ndarray:
    # Categories that are numbers are split by their own values, and need no other code.
    text = {i: levels for i, levels in _levels(model).items() if _is_text(levels)}
    return as_numbers(pd.DataFrame(table) if text else table, text)


def margin(model: Any, table: Any) -> np.ndarray:
    if is_classifier(model) and hasattr(model, "decision_function"):
        return model.decision_function(table) * _slope(model)
    if isinstance(model, ensemble.HistGradientBoostingRegressor):
        return model._raw_predict(table)
    if hasattr(model, "_linear_predictor"):
        return model._linear_predictor(table)
    is_sum = is_linear(model) or isinstance(model, (BaseDecisionTree, *FORESTS, *BOOSTING))
    if is_classifier(model) or not is_sum:
        raise NotApplicable(f"{type(model).__name__} has no margin")
    return model.predict(table)


def is_classifier(model: Any) -> bool:
    return isinstance(model, ClassifierMixin)


def _refuse_link(model: Any, raw: bool) -> None:
    link = getattr(getattr(model, "_base_loss", getattr(model, "_loss", None)), "link", None)
    has_link = link is not None and type(link).__name__ != "IdentityLink"
    if not raw and (has_link or is_classifier(model)):
        raise OtherScale("it has a link between its sum and its prediction")


def _slope(model: Any) -> float:
    """Under the exponential loss the margin is half the log-odds."""
    return 2.0 if getattr(model, "loss", None) == "exponential" else 1.0


def _sum_of(estimators: Any) -> Trees:
    trees = [estimator.tree_ for estimator in estimators]
    if trees[0].n_outputs != 1:
        raise NotApplicable("the model has several outputs")

    def field(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    return from_local(
        [tree.node_count for tree in trees],
        left=field("children_left"),
        right=field("children_right"),
        feature=field("feature"),
        threshold=threshold_for(field("threshold"), strict=False, rounds_x=True),
        missing_left=field("missing_go_to_left") > 0,
        value=field("value")[:, 0, -1],  # For a classifier, the share of the second class.
        cover=field("weighted_n_node_samples"),
    )


def _boosting(model: Any) -> Trees:
    is_constant = type(model.init_) is DummyRegressor or (
        type(model.init_) is DummyClassifier and model.init_.strategy != "stratified"
    )
    if not is_constant and model.init_ != "zero":
        raise NotApplicable("the boosting starts from another model")
    start = model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32)).item()
    return replace(_sum_of(model.estimators_[:, 0]).scaled(model.learning_rate), offset=start)


def _histogram_boosting(model: Any) -> Trees:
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
        cover=nodes["count"],
    )


def _levels(model: Any) -> dict[int, np.ndarray]:
    if getattr(model, "is_categorical_", None) is None:
        return {}
    encoder = model._preprocessor.named_transformers_["encoder"]
    columns = np.flatnonzero(model.is_categorical_).tolist()
    # A missing value is not equal to itself, and is no level.
    present = [levels[levels == levels] for levels in encoder.categories_]
    return dict(zip(columns, present, strict=True))


def _is_text(levels: np.ndarray) -> bool:
    return levels.dtype.kind in "OSU"


def _category_set(bitset: np.ndarray, levels: np.ndarray, missing_left: bool) -> np.ndarray:
    """Unknown categories go where missing values go, so list the known ones of the other side."""
    goes_left = np.unpackbits(bitset.view(np.uint8), bitorder="little")[: len(levels)] > 0
    codes = np.arange(len(levels)) if _is_text(levels) else levels
    others = codes[goes_left != bool(missing_left)].astype(np.float64)
    edges = union([(np.nextafter(code, -np.inf), code) for code in others])
    return complement(edges) if missing_left else edges
