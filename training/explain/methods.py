"""Each method of explaining, for models that follow scikit-learn's interface."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.explain.attribution import (
    Attribution,
    Explainer,
    NotApplicable,
    Predict,
)
from rashomon_lab.training.explain.convert import to_trees
from rashomon_lab.training.explain.exact import explain_exactly
from rashomon_lab.training.explain.sampling import sample_shapley, spread

PERMUTATION_EVALUATIONS = 500


def explainers_for(model: Any, predict: Predict, task: Task) -> dict[str, Explainer]:
    def interventional(X: np.ndarray, background: np.ndarray) -> Attribution:
        with suppress(NotApplicable):
            return explain_exactly(model, X, background, task.cores)
        return sample_shapley(predict, X, background, task.options.sampled_rows, task.seed)

    return {
        "interventional": interventional,
        "path_dependent": lambda X, _: along_paths(model, X, task.options.sampled_rows, False),
        "saabas": lambda X, _: along_paths(model, X, None, True),
        "permutation": partial(by_permutation, predict, task),
    }


def along_paths(model: Any, X: np.ndarray, max_rows: int | None, saabas: bool) -> Attribution:
    """shap's TreeExplainer, which weighs branches by their training rows."""
    import shap

    trees, rows = to_trees(model), spread(len(X), max_rows)
    explainer = shap.TreeExplainer(model, feature_perturbation="tree_path_dependent")
    values = explainer.shap_values(X[rows], approximate=saabas, check_additivity=False)
    base = np.asarray(explainer.expected_value).item()
    result = Attribution(np.asarray(values, np.float64), base, not saabas, rows)
    return replace(result, rounding=0.0 if not trees.is_float32 else 1e-5 * abs(base))


def by_permutation(
    predict: Predict, task: Task, X: np.ndarray, background: np.ndarray
) -> Attribution:
    import shap

    rows = spread(len(X), task.options.sampled_rows)
    masker = shap.maskers.Independent(background, max_samples=len(background))
    explainer = shap.PermutationExplainer(predict, masker, seed=task.seed)
    evaluations = max(PERMUTATION_EVALUATIONS, 2 * X.shape[1] + 1)
    result = explainer(X[rows], max_evals=evaluations, silent=True)
    return Attribution(result.values, float(result.base_values.mean()), False, rows)
