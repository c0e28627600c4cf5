"""The one number a row that is explained, as the model's own library computes it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.explain.attribution import NotApplicable
from rashomon_lab.training.explain.convert import converter, is_classifier, unwrap
from rashomon_lab.training.explain.convert.numbers import log_odds
from rashomon_lab.training.explain.convert.steps import transform

Output = Callable[[Any], np.ndarray]
"""From a table to a float64 for each of its rows."""


def output_of(model: Any, raw: bool, sample: Any) -> Output:
    """The margin if `raw`; otherwise the prediction, or the probability of the second class.

    A classifier's margin is its log-odds. Its library's margin keeps the digits that a probability
    near 1 has lost, so that is used where it agrees with the probabilities of the `sample` rows.
    """
    if not raw:
        return partial(_prediction, model)
    if not hasattr(model, "predict_proba"):
        return partial(_margin, model)
    probability = _prediction(model, sample)
    with suppress(NotApplicable):
        if np.allclose(expit(_margin(model, sample)), probability, rtol=0, atol=1e-6):
            return partial(_margin, model)
    return lambda table: log_odds(_prediction(model, table))


def _prediction(model: Any, table: Any) -> np.ndarray:
    if unwrap(model)[0]:
        table = table.copy()  # A step with copy=False writes into its input.
    if hasattr(model, "predict_proba"):
        probabilities = np.asarray(model.predict_proba(table))
        if ((probabilities < -1e-6) | (probabilities > 1 + 1e-6)).any():
            raise InputError(
                f"The `predict_proba` of this {type(model).__name__} gives numbers outside 0 to 1. "
                "Fit it with a loss that gives probabilities, or explain its bare booster."
            )
        has_two = probabilities.shape[1:] == (2,)
        return _one_a_row(model, probabilities[:, 1] if has_two else probabilities, table)
    # XGBoost's Booster.predict takes only its own kind of table.
    return _one_a_row(model, getattr(model, "inplace_predict", model.predict)(table), table)


def _margin(model: Any, table: Any) -> np.ndarray:
    steps, last = unwrap(model)
    margins = np.asarray(converter(last).margin(last, transform(steps, table)))
    if margins.shape[1:] == (2,) and is_classifier(model):
        margins = margins[:, 1] - margins[:, 0]
    return _one_a_row(model, margins, table)


def _one_a_row(model: Any, outputs: Any, table: Any) -> np.ndarray:
    numbers = np.asarray(outputs, np.float64)
    if numbers.size == len(table):
        return numbers.ravel()
    name, count = type(model).__name__, numbers.size // len(table)
    if is_classifier(model):
        raise InputError(
            f"explain takes a classifier of two classes, but this {name} gives {count} scores a "
            "row. Fit a model of one class against the rest, and explain that."
        )
    raise InputError(
        f"explain takes a model with one output, but this {name} has several ({count}). "
        "Fit a model for each output, and explain those."
    )
