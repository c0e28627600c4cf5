"""Each method of explaining, for models that follow scikit-learn's interface."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.explain.attribution import (
    Attribution,
    Explainer,
    NotApplicable,
    Predict,
)
from rashomon_lab.training.explain.convert import to_trees
from rashomon_lab.training.explain.exact import explain_exactly, restate, widened
from rashomon_lab.training.explain.sampling import sample_shapley

SAMPLED_ROWS = 200
PERMUTATION_ROWS = 20
PERMUTATION_EVALUATIONS = 500


@dataclass(frozen=True)
class Effort:
    """What explaining a model may use."""

    cores: int
    seed: int
    sampled_rows: int | None = None

    def rows(self, default: int = SAMPLED_ROWS) -> int:
        """How many rows a slow method explains."""
        return self.sampled_rows or default


def explainers_for(
    model: Any,
    predict: Predict,
    effort: Effort,
    *,
    checks: bool = True,
    table: Callable[[np.ndarray], Any] = widened,
) -> dict[str, Explainer]:
    """`predict` gives what is explained, which for a classifier is the log-odds.

    Exact values that miss it give way to sampled ones, or to none for path-dependent ones. Without
    `checks` that costs no prediction, and a miss is left for the audit to find. `table` makes of
    the rows what `predict` gives to the model, with the same columns.
    """

    def exactly(X: np.ndarray, background: np.ndarray | None) -> Attribution:
        restated = restate(model, table(X), None if background is None else table(background))
        result = restated.values(effort.cores)
        if checks:
            rows = X if background is None else np.concatenate([X, background])
            restated.check(result, np.ravel(predict(rows)))
        return result

    def interventional(X: np.ndarray, background: np.ndarray) -> Attribution:
        with suppress(NotApplicable):
            return exactly(X, background)
        return sample_shapley(predict, X, background, effort.rows(), effort.seed)

    return {
        "interventional": interventional,
        "path_dependent": lambda X, _: exactly(X, None),
        "saabas": lambda X, _: along_paths(model, X, None, saabas=True),
        "permutation": partial(by_permutation, predict, effort),
    }


def along_paths(
    model: Any, X: np.ndarray, max_rows: int | None, *, saabas: bool, cores: int = 1
) -> Attribution:
    """Values that weigh each branch by its training rows: exact, or shap's approximate mode."""
    rows = spread_sample(len(X), max_rows)
    if not saabas:
        return replace(explain_exactly(model, X[rows], None, cores), rows=rows)
    import shap

    # This turns away trees on a log scale too, whose values would be in other units.
    trees = to_trees(model)
    if type(model).__module__.startswith(("lightgbm", "catboost")):
        raise NotApplicable("shap has no approximate mode for LightGBM or CatBoost")
    explainer = shap.TreeExplainer(model, feature_perturbation="tree_path_dependent")
    values = explainer.shap_values(X[rows], approximate=True, check_additivity=False)
    return Attribution(
        np.asarray(values, np.float64),
        np.asarray(explainer.expected_value).item(),
        is_exact=False,
        rows=rows,
        float32_terms=trees.float32_terms,
    )


def by_permutation(
    predict: Predict, effort: Effort, X: np.ndarray, background: np.ndarray
) -> Attribution:
    import shap

    rows = spread_sample(len(X), effort.rows(PERMUTATION_ROWS))
    masker = shap.maskers.Independent(background, max_samples=len(background))
    # shap skips features that are nearly equal in two rows, and its values then do not add up.
    masker.invariants = lambda x: x == masker.data
    explainer = shap.PermutationExplainer(predict, masker, seed=effort.seed)
    evaluations = max(PERMUTATION_EVALUATIONS, 2 * X.shape[1] + 1)
    result = explainer(X[rows], max_evals=evaluations, batch_size=evaluations, silent=True)
    return Attribution(result.values, float(result.base_values.mean()), is_exact=False, rows=rows)
