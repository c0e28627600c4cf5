"""`explain`, for one fitted model. It imports what it needs, so that the package loads at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import shap


def explain(
    model: Any, X: Any, background: Any, *, cores: int | None = None, seed: int = 0
) -> shap.Explanation:
    """Interventional Shapley values of `model.predict` on the rows of X, against `background`.

    They are exact for tree models of LightGBM, XGBoost, CatBoost and scikit-learn, and for linear
    ones. Any other regressor is sampled with `seed`, and its result has an `error_std`.
    """
    import loky
    import numpy as np
    import shap

    from rashomon_lab.training.explain.frames import explain_table

    result = explain_table(model, X, background, cores or loky.cpu_count(), seed)
    return shap.Explanation(
        values=result.values,
        base_values=np.full(len(result.values), result.base_value),
        data=np.asarray(X),
        feature_names=[str(name) for name in X.columns] if hasattr(X, "columns") else None,
        error_std=result.std_error,
    )
