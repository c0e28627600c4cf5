"""Whether models learn the label itself, or its distance from the latest reading."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd

from rashomon_lab.ingest.design.features import Feature
from rashomon_lab.ingest.design.values import FeatureValues
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.sampling import spread_sample

Form = Literal["level", "relative"]

LEAST_PERSISTENCE = 0.3
"""Below this, trees would spend themselves on undoing the subtraction, and the lags that they do it
with would take credit that cancels out."""
STANDARD_ERRORS = 2
SAMPLED_ROWS = 5000
COMMON_LEVELS = 20
MEANINGS = {
    "level": "models learn the label itself",
    "relative": "models learn how far the label lies from the latest reading",
}


def choose_form(
    values: FeatureValues, relative: Callable[[], list[Feature]], train: np.ndarray
) -> tuple[Form, str]:
    """The form, and a note that names it, from the first window's training rows alone.

    `relative` gives the features that the relative form would have.
    """
    options = values.options
    has_lags = bool(options.lags) or not options.features_as_is
    form: Form
    if options.form == "relative" and options.difference:
        raise InputError(
            "--form relative and --difference both subtract the latest reading. Keep --form "
            "relative to explain the forecast, or --difference to explain its change."
        )
    if options.form == "relative" and not has_lags:
        raise InputError("--form relative needs the latest reading as a feature: add --lags 1.")
    if values.panel.positive is not None or values.panel.layout != "series":
        return "level", ""
    if options.form in MEANINGS:
        form = "level" if options.form == "level" else "relative"
        return form, f"The form is {form}: {MEANINGS[form]}."
    has_latest = not options.features_as_is and (len(options.lags) < 2 or 1 in options.lags)
    is_relative = has_latest and not options.difference and _persists(values, relative(), train)
    form = "relative" if is_relative else "level"
    return form, f"Chose the {form} form: {MEANINGS[form]}; see --form."


def _persists(values: FeatureValues, planned: list[Feature], train: np.ndarray) -> bool:
    """Whether the label is clearly higher when all past readings are, other things being equal."""
    persistence, margin = _persistence(values, planned, train)
    if margin > LEAST_PERSISTENCE and abs(persistence - LEAST_PERSISTENCE) < margin:
        # Lagged covariates that are parts of the target, or move as it does, hide its own past.
        own = [each for each in planned if each.kind != "covariate" or not each.back]
        persistence, margin = _persistence(values, own, train)
    return persistence > max(LEAST_PERSISTENCE, margin)


def _persistence(
    values: FeatureValues, planned: list[Feature], train: np.ndarray
) -> tuple[float, float]:
    """The latest reading's coefficient in a regression on relative features, and its margin."""
    sample = spread_sample(len(train), SAMPLED_ROWS)
    rows = train[sample]
    columns = []
    for feature in planned:
        column = pd.Series(values.of(feature)[rows])
        if values.is_text(feature):
            columns += [column == level for level in column.value_counts().index[:COMMON_LEVELS]]
        else:
            columns.append(column)
    # A series that is centred on its training mean seems to return there, the more so the shorter
    # it is. What its readings so far leave for its remaining ones accounts for that.
    if values.scaling.centre.any():
        by_series = pd.Series(values.target[train]).groupby(values.panel.series[train])
        rest = by_series.transform("sum") - by_series.cumsum() + values.target[train]
        columns.append(
            (rest / (by_series.cumcount(ascending=False) + 1))[sample].reset_index(drop=True)
        )
    table = pd.concat(columns, axis=1, ignore_index=True).astype(float).clip(-1e100, 1e100)
    spread, y = table.std(), values.target[rows] - values.target[rows].mean()
    if not spread[0] > 0:
        return 0.0, 0.0
    Z = ((table - table.mean()) / spread.where(spread > 0)).fillna(0).to_numpy()
    inverse = np.linalg.inv(Z.T @ Z + np.eye(Z.shape[1]))
    solution = inverse @ (Z.T @ y)
    freedom = max(1.0, len(y) - 1 - (Z.shape[1] - np.trace(inverse)))
    error = np.sqrt(np.square(y - Z @ solution).sum() / freedom * inverse[0, 0])
    return float(solution[0] / spread[0]), float(STANDARD_ERRORS * error / spread[0])
