"""Shapley values and interaction values straight from their definitions."""

from itertools import combinations, product
from math import factorial

import numpy as np


def worth_against(predict, X, background):
    """For each coalition, the mean prediction when the other features come from the background."""
    n, p = X.shape
    worth = {}
    for coalition in product([False, True], repeat=p):
        mixed = np.where(coalition, X[:, None], background[None]).reshape(-1, p)
        worth[coalition] = np.asarray(predict(mixed), float).reshape(n, -1).mean(axis=1)
    return worth


def shapley(predict, X, background):
    return values_of(worth_against(predict, X, background))


def values_of(worth):
    p = len(next(iter(worth)))
    return np.column_stack([_index(worth, [feature]) for feature in range(p)])


def interactions_of(worth):
    """In shap's convention."""
    values = values_of(worth)
    n, p = values.shape
    matrices = np.zeros((n, p, p))
    for i, j in combinations(range(p), 2):
        matrices[:, i, j] = matrices[:, j, i] = _index(worth, [i, j]) / 2
    matrices[:, range(p), range(p)] = values - matrices.sum(axis=2)
    return matrices


def _index(worth, features):
    """The Shapley interaction index, which for one feature is its Shapley value."""
    total = 0
    for coalition, value in worth.items():
        inside = sum(coalition[feature] for feature in features)
        size, others = sum(coalition) - inside, len(coalition) - len(features)
        weight = factorial(size) * factorial(others - size) / factorial(others + 1)
        total = total + (-1) ** (len(features) - inside) * weight * value
    return total
