"""Fitting one recipe to some of the training rows, on one thread."""

from dataclasses import dataclass, replace
from typing import Any

import lightgbm  # Before scikit-learn: on macOS the other order loads a clashing OpenMP.
import numpy as np
import xgboost
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick.model import LinearPart, Model, TreePart
from rashomon_lab.training.engines.quick.recipes import Recipe

MOST_ROUNDS, PATIENCE = 200, 8
TRIAL_STRIDE = 2
"""A trial only counts rounds, so each of its steps stands for this many."""
FOREST_TREES, FOREST_ROWS = 24, 5000
"""The rows drawn for each tree bound a forest's time and its size."""
LINEAR_ROWS, REWEIGHTINGS = 50_000, 6
PENALTY = 0.3
"""The share of its gain that a penalised feature is credited with when a split is chosen."""
LOSS_NAMES = {
    "LightGBM": {"absolute": "l1", "huber": "huber", "squared": "l2"},
    "XGBoost": {
        "absolute": "reg:absoluteerror",
        "huber": "reg:pseudohubererror",
        "squared": "reg:squarederror",
    },
}


@dataclass(frozen=True)
class Sample:
    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    start: np.ndarray | None = None
    """The log-odds that a classifier's trees add to."""


@dataclass(frozen=True)
class Standardised:
    """What a linear model learns from. In float32, close lags would ruin it."""

    Z: np.ndarray
    """Its last column is of ones."""
    y: np.ndarray
    weights: np.ndarray
    penalties: np.ndarray
    part: LinearPart
    spread: np.ndarray

    @classmethod
    def of(cls, recipe: Recipe, sample: Sample) -> "Standardised":
        rows = spread_sample(len(sample.y), LINEAR_ROWS)
        X = sample.X[rows].astype(np.float64)
        counts = (~np.isnan(X)).sum(axis=0)
        part = LinearPart(np.zeros(X.shape[1]), np.nansum(X, axis=0) / counts.clip(1))
        centred = part.centred(X)
        spread = np.sqrt(np.square(centred).sum(axis=0) / counts.clip(1))
        spread[spread <= 1e-12 * np.abs(part.means)] = np.inf
        Z = np.column_stack([centred / spread, np.ones(len(X))])
        penalties = np.append(np.full(X.shape[1], (recipe.shrinkage or 0) + 1 / len(X)), 0)
        penalties[list(recipe.penalised)] += PENALTY
        return cls(Z, sample.y[rows], sample.weights[rows], penalties, part, spread)

    def model(self, solution: np.ndarray) -> Model:
        part = replace(self.part, coefficients=solution[:-1] / self.spread)
        return Model(float(solution[-1]), ((1.0, part),))


@dataclass(frozen=True)
class Boosting:
    choices: dict[str, Any]
    """Those that LightGBM and XGBoost call by the same names."""
    rounds: int
    metric: str
    tail: Sample | None
    """The rows to stop early on, if any."""


def sample_of(recipe: Recipe, task: Task, rows: np.ndarray) -> Sample:
    X = task.X[rows]
    X[:, list(recipe.without)] = 0
    weights = 0.5 ** (task.is_ordered * (len(task.y) - rows) / len(task.y) / recipe.half_life)
    return Sample(X, task.y[rows], weights / weights.mean())


def fit_regressor(recipe: Recipe, task: Task, rows: np.ndarray, rounds: int | None) -> Model:
    """Without `rounds`, boosting stops early on the tail, which `rows` must then leave out."""
    sample = sample_of(recipe, task, rows)
    X, weights = sample.X, sample.weights
    loss: str = recipe.loss
    if loss == "matched":
        loss = "absolute" if task.trained_for == "mae" else "squared"

    start = Model(0.0, ()) if recipe.shrinkage is None else _fit_linear(recipe, sample, loss)
    if not recipe.trees:
        return start
    # Trees learn labels of about size 1, so that their settings suit any units.
    left = sample.y - start.predict(X)
    centre = float(np.average(left, weights=weights) if loss == "squared" else np.median(left))
    scale = float(np.abs(left - centre).mean()) or 1.0
    sample = replace(sample, y=(left - centre) / scale)
    seed = int(recipe.random(task.seed).integers(2**31))
    if recipe.is_forest:
        trees, rounds = fit_forest(recipe, sample, seed), 0
    else:
        tail_X, tail_y = task.tail
        tail = None
        if not rounds:
            tail_y = (tail_y - start.predict(tail_X) - centre) / scale
            tail = Sample(tail_X, tail_y, np.ones(len(tail_y)))
        common = {"objective": LOSS_NAMES[recipe.trees][loss], "seed": seed, "learning_rate": 0.12}
        metric = "mae" if task.trained_for == "mae" else "rmse"
        trees, rounds = boost(recipe, sample, Boosting(common, rounds or MOST_ROUNDS, metric, tail))
    return Model(start.intercept + centre, (*start.parts, (scale, TreePart(trees))), rounds)


def _fit_linear(recipe: Recipe, sample: Sample, loss: str) -> Model:
    """Ridge regression, reweighted toward a robust loss."""
    table = Standardised.of(recipe, sample)
    Z, y, weights, penalties = table.Z, table.y, table.weights, table.penalties
    used = weights
    for _ in range(1 if loss == "squared" else REWEIGHTINGS):
        weighted = Z.T * (used / used.sum())
        solution = np.linalg.solve(weighted @ Z + np.diag(penalties), weighted @ y)
        errors = np.abs(y - Z @ solution)
        knee = max(float(np.median(errors)), 0.1 * errors.mean()) * (2 if loss == "huber" else 0.4)
        used = weights / np.maximum(errors / (knee or 1.0), 1)
    return table.model(solution)


def boost(recipe: Recipe, sample: Sample, boosting: Boosting) -> tuple[Any, int]:
    """The booster, and how many rounds it stands for."""
    stride = TRIAL_STRIDE if boosting.tail else 1
    choices = {**boosting.choices, **recipe.choices}
    choices["learning_rate"] *= stride
    fit = _fit_lightgbm if recipe.trees == "LightGBM" else _fit_xgboost
    booster, rounds = fit(
        recipe, sample, replace(boosting, choices=choices, rounds=boosting.rounds // stride)
    )
    return booster, stride * rounds


def fit_forest(recipe: Recipe, sample: Sample, seed: int) -> Any:
    """All rows weigh the same, since scikit-learn's releases differ in what weights do here."""
    forest = RandomForestRegressor if recipe.trees == "RandomForest" else ExtraTreesRegressor
    size = min(len(sample.y), FOREST_ROWS)
    choices = {"min_samples_leaf": 6, "max_samples": size, **recipe.choices}
    model = forest(FOREST_TREES, bootstrap=True, random_state=seed, **choices)
    return model.fit(sample.X, sample.y)


def _fit_lightgbm(
    recipe: Recipe, sample: Sample, boosting: Boosting
) -> tuple[lightgbm.Booster, int]:
    choices = {
        "metric": boosting.metric,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "max_bin": 63,
        "min_data_in_leaf": int(np.clip(len(sample.y) // 30, 2, 20)),
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
        **boosting.choices,
    }
    if recipe.penalised:
        choices["feature_contri"] = _feature_weights(recipe, sample).tolist()
    train = lightgbm.Dataset(sample.X, sample.y, weight=sample.weights, init_score=sample.start)
    tail = boosting.tail
    booster = lightgbm.train(
        choices,
        train,
        boosting.rounds,
        valid_sets=[train.create_valid(tail.X, tail.y, init_score=tail.start)] if tail else None,
        callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)] if tail else None,
    )
    return booster, booster.current_iteration()


def _fit_xgboost(recipe: Recipe, sample: Sample, boosting: Boosting) -> tuple[xgboost.Booster, int]:
    fixed = {
        "eval_metric": boosting.metric,
        "subsample": 0.8,
        "max_bin": 64,
        "nthread": 1,
        "base_score": 0,
    }
    train = xgboost.DMatrix(
        sample.X,
        sample.y,
        weight=sample.weights,
        base_margin=sample.start,
        feature_weights=_feature_weights(recipe, sample) ** 2,
        nthread=1,
    )
    tail = boosting.tail
    booster = xgboost.train(
        {**fixed, "min_child_weight": 3, **boosting.choices},
        train,
        boosting.rounds,
        evals=[(xgboost.DMatrix(tail.X, tail.y, base_margin=tail.start, nthread=1), "tail")]
        if tail
        else None,
        early_stopping_rounds=PATIENCE if tail else None,
        verbose_eval=False,
    )
    if tail:
        booster = booster[: booster.best_iteration + 1]
        booster.set_param({"nthread": 1})
    return booster, booster.num_boosted_rounds()


def _feature_weights(recipe: Recipe, sample: Sample) -> np.ndarray:
    return np.where(np.isin(np.arange(sample.X.shape[1]), recipe.penalised), PENALTY, 1.0)
