"""Shapley values straight from their definition."""

from itertools import product
from math import factorial

import numpy as np


def shapley(predict, X, background):
    n, p = X.shape
    worth = {}
    for coalition in product([False, True], repeat=p):
        mixed = np.where(coalition, X[:, None], background[None]).reshape(-1, p)
        worth[coalition] = np.asarray(predict(mixed), float).reshape(n, -1).mean(axis=1)
    values = np.zeros((n, p))
    for coalition, feature in product(worth, range(p)):
        if not coalition[feature]:
            size = sum(coalition)
            joined = (*coalition[:feature], True, *coalition[feature + 1 :])
            weight = factorial(size) * factorial(p - size - 1) / factorial(p)
            values[:, feature] += weight * (worth[joined] - worth[coalition])
    return values
