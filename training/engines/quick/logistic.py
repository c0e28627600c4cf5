"""Fitting one recipe to two classes. Every model is a sum in log-odds, and so explained exactly."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick.learners import (
    Boosting,
    Sample,
    Standardised,
    boost,
    fit_forest,
    sample_of,
)
from rashomon_lab.training.engines.quick.model import Model, TreePart
from rashomon_lab.training.engines.quick.recipes import Recipe

MOST_ROUNDS, NEWTON_STEPS = 300, 25
OBJECTIVES = {"LightGBM": ("binary", "binary_logloss"), "XGBoost": ("binary:logistic", "logloss")}
LEAF_PENALTY = 3.0
"""Without one, a leaf with a single row of a rare class takes a huge step."""


def fit_classifier(recipe: Recipe, task: Task, rows: np.ndarray, rounds: int | None) -> Model:
    """Without `rounds`, boosting stops early on the tail, which `rows` must then leave out."""
    sample = sample_of(recipe, task, rows)
    rate = (sample.weights @ sample.y + 0.5) / (len(rows) + 1)
    start = Model(float(logit(rate)), ())
    if recipe.shrinkage is not None:
        table = Standardised.of(recipe, sample)
        # A row tells rate * (1 - rate) as much as in a regression, and the penalty shrinks with it.
        penalties = table.penalties * rate * (1 - rate)
        start = table.model(_logistic(table.Z, table.y, table.weights, penalties))
    if not recipe.trees:
        return start
    seed = int(recipe.random(task.seed).integers(2**31))
    if recipe.is_forest:
        return _fit_forest(recipe, sample, rate, seed)

    def margins(X: np.ndarray) -> np.ndarray:
        return start.predict(X) + np.zeros(len(X))

    objective, metric = OBJECTIVES[recipe.trees]
    choices = {"objective": objective, "seed": seed, "learning_rate": 0.1, "lambda": LEAF_PENALTY}
    choices |= {"max_bin": 255, "min_child_weight": 1}
    choices |= {"base_score": 0.5} if recipe.trees == "XGBoost" else {}
    tail = None if rounds else Sample(*task.tail, np.ones(len(task.tail[1])), margins(task.tail[0]))
    boosting = Boosting(choices, rounds or MOST_ROUNDS, metric, tail)
    trees, rounds = boost(recipe, replace(sample, start=margins(sample.X)), boosting)
    return Model(start.intercept, (*start.parts, (1.0, TreePart(trees))), rounds)


def _logistic(
    Z: np.ndarray, y: np.ndarray, weights: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """Newton's method, with steps halved until the loss falls."""
    shares, solution = weights / weights.sum(), np.zeros(Z.shape[1])

    def loss(at: np.ndarray) -> float:
        return float(shares @ np.logaddexp(0, (1 - 2 * y) * (Z @ at)) + penalties @ at**2 / 2)

    for _ in range(NEWTON_STEPS):
        p = expit(Z @ solution)
        curvature = (Z.T * (shares * p * (1 - p))) @ Z + np.diag(penalties + 1e-12)
        step = np.linalg.solve(curvature, Z.T @ (shares * (y - p)) - penalties * solution)
        before = loss(solution)
        while np.abs(step).max() > 1e-7 and loss(solution + step) > before:
            step /= 2
        solution = solution + step
        if np.abs(step).max() <= 1e-7:
            break
    return solution


def _fit_forest(recipe: Recipe, sample: Sample, rate: float, seed: int) -> Model:
    """Its leaves hold log-odds, whose mean is then calibrated on each tree's unseen rows."""
    leaf = round(recipe.choices.get("min_samples_leaf", 6) / np.sqrt(rate * (1 - rate)))
    choices = {**recipe.choices, "min_samples_leaf": min(leaf, max(2, len(sample.y) // 20))}
    forest: Any = fit_forest(replace(recipe, choices=choices), sample, seed)
    total, count = np.zeros((2, len(sample.y)))
    prior = 0.5 / min(rate, 1 - rate)  # As many rows as hold half a row of the rarer class.
    for tree, seen in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        size, value = tree.tree_.weighted_n_node_samples, tree.tree_.value[:, 0, 0]
        value[:] = logit((size * value + prior * rate) / (size + prior)) - logit(rate)
        is_unseen = np.bincount(seen, minlength=len(total)) == 0
        total += is_unseen * tree.predict(sample.X)
        count += is_unseen
    Z = np.column_stack([total / count.clip(1), np.ones(len(total))])
    slope, intercept = _logistic(Z, sample.y, sample.weights, np.array([0.1 / len(Z), 0]))
    return Model(float(intercept), ((float(slope), TreePart(forest)),))
