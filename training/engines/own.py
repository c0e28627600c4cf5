"""The user's own models, which are fitted anew on each window."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, attempt
from rashomon_lab.training.explain.methods import explainers_for
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("scikit-learn",)
SETTINGS = ()

# The names that `quick` gives them, since one family under two names would pass for two.
FAMILIES = {"LGBM": "LightGBM", "XGB": "XGBoost"}
AWKWARD_IN_NAMES = re.compile(r'[\[\]<{}":,\s]')
"""LightGBM or XGBoost refuses these, or rewrites them so that two names can clash."""
EARLY_STOPPING = ("early_stopping", "early_stopping_round", "early_stopping_rounds")


def check(options: TrainingOptions) -> None:
    """The models are given, so their libraries are there."""


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    """No search: the job adds the user's models to those of every engine."""
    yield []


def refittable(models: Any) -> dict[str, Any]:
    """For each model that the user gave, an estimator that learns as that one did."""
    if not isinstance(models, Mapping) or not all(isinstance(name, str) for name in models):
        raise InputError('Give each model a name, as in models={"mine": model}.')
    estimators = {name: _estimator(model) for name, model in models.items()}
    for name, model in estimators.items():
        if not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise InputError(
                f'The model "{name}" cannot be fitted again on each window: give one with fit and '
                "predict, such as an XGBRegressor, or a LightGBM Booster."
            )
    return estimators


def _estimator(model: Any) -> Any:
    """A booster that was stopped early gets the rounds that it kept, not those it was allowed."""
    home = type(model).__module__
    if home == "lightgbm.basic":
        import lightgbm

        # Read back from text, the parameters have their main names, which win over any alias.
        saved = lightgbm.Booster(model_str=model.model_to_string())
        dropped = ("categorical_feature", "num_iterations", "num_threads", *EARLY_STOPPING)
        kept = {name: value for name, value in saved.params.items() if name not in dropped}
        rounds = saved.current_iteration()
        return lightgbm.LGBMRegressor(**kept | {"n_estimators": rounds, "verbosity": -1})
    if home == "lightgbm.sklearn" and getattr(model, "best_iteration_", None):
        rounds = model.best_iteration_
    elif home == "xgboost.sklearn" and hasattr(model, "best_iteration"):
        rounds = model.best_iteration + 1
    else:
        return model
    unset = dict.fromkeys(set(EARLY_STOPPING) & set(model.get_params()))
    return clone(model).set_params(n_estimators=rounds, **unset)


def fit_own(models: Mapping[str, Any], task: Task) -> list[Candidate | Failure]:
    found: list[Candidate | Failure] = []
    for name, model in models.items():
        # A pipeline may pick columns by name, or hide a booster, so only a try can tell.
        outcome = attempt(_fit, name, model, task, list(task.features))
        if isinstance(outcome, Exception) and AWKWARD_IN_NAMES.search("".join(task.features)):
            plain = attempt(_fit, name, model, task, [f"f{i}" for i in range(len(task.features))])
            outcome = outcome if isinstance(plain, Exception) else plain
        found.append(
            Failure(name, _family(model), outcome) if isinstance(outcome, Exception) else outcome
        )
    return found


def _fit(name: str, given: Any, task: Task, columns: list[str]) -> Candidate:
    model = _seeded_copy(given, task.seed)

    def frame(X: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(X.astype(np.float64), columns=columns)

    def predict(X: np.ndarray) -> np.ndarray:
        return model.predict(frame(X))

    model.fit(frame(task.X), task.y.copy())
    return Candidate(name, _family(model), predict, explainers_for(model, predict, task.effort))


def _seeded_copy(given: Any, seed: int) -> Any:
    """A seed that the user has set is kept."""
    model = clone(given, safe=False)
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    unset = [k for k, v in parameters.items() if k.endswith("random_state") and v is None]
    for part in (model, *parameters.values()):
        # CatBoost lists only the parameters that were given.
        is_catboost = type(part).__module__.startswith("catboost")
        if is_catboost and not {"random_seed", "random_state"} & set(part.get_params()):
            part.set_params(random_seed=seed)
    return model.set_params(**dict.fromkeys(unset, seed)) if unset else model


def _family(model: Any) -> str:
    if isinstance(model, Pipeline):
        return _family(model[-1])
    if type(model).__module__.startswith("sklearn.linear_model"):
        return "Linear"
    name = type(model).__name__.removesuffix("Regressor")
    return FAMILIES.get(name, name)
