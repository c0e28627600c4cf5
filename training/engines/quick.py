"""Fourteen cheap models that differ in library, loss, depth and sampling."""

import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import lightgbm  # Before scikit-learn: on macOS the other order loads a clashing OpenMP.
import numpy as np
import xgboost
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import HuberRegressor, Lasso, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, attempt
from rashomon_lab.training.explain.methods import explainers_for
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("lightgbm", "xgboost", "scikit-learn")
SETTINGS = ("max_models",)

ROUNDS = 300
PATIENCE = 20
FOREST_ROWS = 20_000
"""Rows drawn for each tree of a forest, which bounds its time and its size."""
LINEAR_ROWS = 100_000

# Any first few hold several families, for `max_models`.
MODELS: dict[str, tuple[str, dict[str, Any]]] = {
    "lightgbm": ("LightGBM", {"num_leaves": 31, "colsample_bytree": 0.8}),
    "xgboost": ("XGBoost", {"max_depth": 5, "colsample_bytree": 0.8}),
    "random_forest": ("RandomForest", {"max_features": 0.4, "min_samples_leaf": 5}),
    "extra_trees": ("ExtraTrees", {"max_features": 0.7, "min_samples_leaf": 5}),
    "ridge": ("Linear", {}),
    "lightgbm_l1": ("LightGBM", {"num_leaves": 15, "objective": "l1"}),
    "xgboost_shallow": ("XGBoost", {"max_depth": 3, "learning_rate": 0.15}),
    "lightgbm_random_cuts": ("LightGBM", {"num_leaves": 31, "extra_trees": True}),
    "lightgbm_small": ("LightGBM", {"num_leaves": 7, "learning_rate": 0.15}),
    "huber": ("Linear", {}),
    "lasso": ("Linear", {}),
    "xgboost_deep": ("XGBoost", {"max_depth": 7, "colsample_bynode": 0.5, "reg_lambda": 10}),
    "lightgbm_large": ("LightGBM", {"num_leaves": 63, "feature_fraction_bynode": 0.5}),
    "random_forest_smooth": ("RandomForest", {"max_features": 0.6, "min_samples_leaf": 20}),
}


def check(options: TrainingOptions) -> None:
    """Everything that this engine needs installs with the package."""


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    # Each model has one thread, and the cores share out models, so that no number depends on them.
    with (
        ThreadPoolExecutor(task.cores) as pool,
        # A model that stopped short is judged by its score, like any other.
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        names = list(MODELS)[: task.options.max_models]
        names.sort(key=lambda name: MODELS[name][0] != "RandomForest")  # The slowest start first.
        yield list(pool.map(lambda name: _candidate(name, task, pool), names))


def fit_model(name: str, task: Task) -> Any:
    family, choices = MODELS[name]
    seed = task.seed * len(MODELS) + list(MODELS).index(name)
    common = {"random_state": seed, "n_jobs": 1}
    boosting = common | {"n_estimators": ROUNDS, "learning_rate": 0.1, "subsample": 0.8} | choices
    if family == "Linear":
        return _fit_linear(name, task)
    if family == "LightGBM":
        fixed = {"subsample_freq": 1, "deterministic": True, "force_col_wise": True, "verbose": -1}
        few_rows = {"min_child_samples": int(np.clip(task.head_end // 20, 2, 20))}
        train = lightgbm.Dataset(*task.head)
        return lightgbm.train(
            {"objective": "l2", "metric": "l1"} | boosting | fixed | few_rows,
            train,
            valid_sets=[train.create_valid(*task.tail)],
            callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
        )
    if family == "XGBoost":
        model = xgboost.XGBRegressor(eval_metric="mae", early_stopping_rounds=PATIENCE, **boosting)
        return model.fit(*task.head, eval_set=[task.tail], verbose=False)
    forest = RandomForestRegressor if family == "RandomForest" else ExtraTreesRegressor
    rows = min(len(task.y), FOREST_ROWS)
    return forest(40, bootstrap=True, max_samples=rows, **common, **choices).fit(task.X, task.y)


def _fit_linear(name: str, task: Task) -> Any:
    """There are three, since no tree may come near them, and a set of one shows nothing."""
    regression = {
        "ridge": Ridge(solver="cholesky"),
        "huber": HuberRegressor(),
        "lasso": Lasso(0.01 * task.y.std(), precompute=True),
    }[name]
    # In float32, lags that are nearly equal would ruin the fit.
    rows = spread_sample(len(task.y), LINEAR_ROWS)
    steps = SimpleImputer(keep_empty_features=True), StandardScaler(), regression
    return make_pipeline(*steps).fit(task.X[rows].astype(np.float64), task.y[rows])


def _candidate(name: str, task: Task, pool: ThreadPoolExecutor) -> Candidate | Failure:
    family = MODELS[name][0]
    model = attempt(fit_model, name, task)
    if isinstance(model, Exception):
        return Failure(name, family, model)

    def predict_part(X: np.ndarray) -> np.ndarray:
        if family == "LightGBM":
            return model.predict(X, num_threads=1)
        return model.predict(X.astype(np.float64) if family == "Linear" else X)

    def predict(X: np.ndarray) -> np.ndarray:
        parts = np.array_split(X, 2 * min(len(X) // 4000 + 1, 8) if len(X) > 1000 else 1)
        return np.concatenate(list(pool.map(predict_part, parts)))

    explainers = explainers_for(model, predict, task.effort, checks=False)
    return Candidate(name, family, predict, explainers)
