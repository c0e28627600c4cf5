"""Models that came fitted, and are taken as they are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.training.engines.candidate import Candidate
from rashomon_lab.training.engines.own import family_of
from rashomon_lab.training.explain.attribution import Attribution, Explainer
from rashomon_lab.training.explain.checked import SAMPLE_ROWS, is_raw, refusing
from rashomon_lab.training.explain.exact import explain_pairs
from rashomon_lab.training.explain.methods import Effort, explainers_for
from rashomon_lab.training.explain.outputs import output_of

METHODS = ("interventional", "path_dependent", "permutation")


def as_candidate(
    name: str,
    model: Any,
    columns: Sequence[int],
    codes: np.ndarray,
    decode: Callable[[np.ndarray], pd.DataFrame | np.ndarray],
    effort: Effort,
) -> Candidate:
    """`decode` turns rows of `codes` into the user's table, of which the model takes `columns`."""
    width = codes.shape[1]

    def widened(narrow: np.ndarray) -> np.ndarray:
        wide = np.zeros((len(narrow), width), narrow.dtype)
        wide[:, columns] = narrow
        return wide

    def table(X: np.ndarray) -> Any:
        rows = decode(widened(X))
        return rows[:, columns] if isinstance(rows, np.ndarray) else rows.iloc[:, list(columns)]

    sample = table(codes[:SAMPLE_ROWS, columns])
    with refusing(model, "X"):
        output = output_of(model, is_raw(model, None), sample)
        output(sample)

    def explain(explainer: Explainer, X: np.ndarray, background: np.ndarray) -> Attribution:
        result = explainer(X[:, columns], background[:, columns])
        errors = None if result.std_error is None else widened(result.std_error)
        return replace(result, values=widened(result.values), std_error=errors)

    def pairs(X: np.ndarray, background: np.ndarray) -> np.ndarray:
        tables = table(X[:, columns]), table(background[:, columns])
        wide = np.zeros((len(X), width, width))
        wide[np.ix_(range(len(X)), columns, columns)] = explain_pairs(model, *tables, effort.cores)
        return wide

    narrow = explainers_for(model, lambda X: output(table(X)), effort, table=table)
    explainers = {method: partial(explain, narrow[method]) for method in METHODS}
    return Candidate(
        name, family_of(model), lambda X: output(table(X[:, columns])), explainers, pairs
    )
