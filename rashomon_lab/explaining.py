"""`explain`, for one fitted model. It imports what it needs, so that the package loads at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import shap


def explain(
    model: Any,
    X: Any,
    background: Any = None,
    interactions: bool = False,
    output: Literal["raw", "probability"] | None = None,
    *,
    cores: int | None = None,
    seed: int = 0,
) -> shap.Explanation:
    """Shapley values of the model on the rows of X: interventional ones against `background`.

    With no background they are path-dependent, as those of `shap.TreeExplainer(model)` are. With
    `interactions` they are rows by features by features, in shap's convention.

    They explain a regressor's prediction and a classifier's log-odds. `output="raw"` explains the
    margin of a model with a link, and `output="probability"` a classifier's probability.

    They are exact for tree models of LightGBM, XGBoost, CatBoost and scikit-learn, and for linear
    ones, and are checked against the model's own predictions. Any other model, or one that fails
    the check, is sampled with `seed`, and its result has an `error_std`; path-dependent values and
    interactions are never sampled, but refused.
    """
    import loky
    import numpy as np
    import shap

    from rashomon_lab.training.explain.checked import explain_table
    from rashomon_lab.training.explain.frames import names_of

    cores = cores or loky.cpu_count()
    table, result = explain_table(model, X, background, interactions, output, cores, seed)
    return shap.Explanation(
        values=result.values,
        base_values=np.full(len(result.values), result.base_value),
        data=np.asarray(table),
        feature_names=names_of(table) or None,
        error_std=result.std_error,
    )
