"""The user's own models, which are fitted anew on each window."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import GammaRegressor, PoissonRegressor, TweedieRegressor
from sklearn.pipeline import Pipeline

from rashomon_lab.ingest.design.window import with_level_numbers
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, attempt
from rashomon_lab.training.engines.own_recipes import OTHER_TASK, CannotRefit, recipe
from rashomon_lab.training.explain.exact import explain_pairs
from rashomon_lab.training.explain.methods import explainers_for
from rashomon_lab.training.explain.outputs import output_of
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("scikit-learn",)
SETTINGS = ()
CHECKED_ROWS = 200
"""On these, a classifier's margin must be the log-odds of its probability."""

# The names that `quick` gives them, since one family under two names would pass for two.
FAMILIES = {"LGBM": "LightGBM", "XGB": "XGBoost"}
AWKWARD_IN_NAMES = re.compile(r'[\[\]<{}":,\s]')
"""LightGBM or XGBoost refuses these, or rewrites them so that two names can clash."""
LOSS_PARAMETERS = {
    *("objective", "objective_type", "app", "application"),
    *("loss", "loss_function", "criterion", "scoring"),
}
POSITIVE = re.compile(
    r"poisson|tweedie|gamma|squared_?log|loglin|logistic|binary|entropy", re.IGNORECASE
)
"""Losses that are defined only for labels of 0 or more, as the libraries spell them."""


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
    estimators = {}
    for name, model in models.items():
        try:
            estimators[name] = _estimator(model)
        except CannotRefit as reason:
            raise InputError(
                f'The model "{name}" cannot be fitted again on each window: {reason}.'
            ) from None
    return estimators


def _estimator(model: Any) -> Any:
    if isinstance(model, type):
        raise CannotRefit(f"it is a class. Give an instance, as in {model.__name__}()")
    if type(model).__name__.endswith("Ranker"):
        raise CannotRefit(OTHER_TASK)
    try:
        estimator = recipe(model)
        clone(estimator, safe=False)
    except (RuntimeError, TypeError, AttributeError) as error:
        raise CannotRefit(f"scikit-learn's clone cannot copy it ({error})") from error
    if not hasattr(estimator, "predict"):
        raise CannotRefit("it has no predict. Give a regressor, or a pipeline that ends in one")
    if _is_classifier(estimator) and not hasattr(estimator, "predict_proba"):
        raise CannotRefit(
            "it is a classifier that gives no probabilities. Wrap it in CalibratedClassifierCV"
        )
    return estimator


def require_task(models: Mapping[str, Any], target: str, is_classes: bool) -> None:
    """For the estimators from `refittable`."""
    for name in (name for name, model in models.items() if _is_classifier(model) != is_classes):
        raise InputError(
            f'"{target}" holds two classes, and the model "{name}" is a regressor. Give a '
            'classifier, or add task="regression" and metric="rmse".'
            if is_classes
            else f'The model "{name}" is a classifier, and "{target}" is taken as a number. Give '
            "a regressor, or name the class to predict with positive=."
        )


def _is_classifier(model: Any) -> bool:
    with suppress(AttributeError):  # Raised for a class that has none of scikit-learn's tags.
        if is_classifier(model):
            return True
    return hasattr(model, "predict_proba")


def needs_positive_labels(models: Mapping[str, Any]) -> bool:
    """Whether any of the estimators from `refittable` cannot learn from negative labels."""
    return any(map(_needs_positive_labels, models.values()))


def _needs_positive_labels(value: Any, parameter: str = "") -> bool:
    if isinstance(value, str):
        return parameter.rpartition("__")[2] in LOSS_PARAMETERS and bool(POSITIVE.search(value))
    if isinstance(value, list | tuple):
        return any(_needs_positive_labels(each, parameter) for each in value)
    if isinstance(value, dict):
        return any(_needs_positive_labels(each, str(name)) for name, each in value.items())
    if isinstance(value, TweedieRegressor):
        return value.power != 0 or value.link == "log"
    if isinstance(value, PoissonRegressor | GammaRegressor):
        return True
    if isinstance(value, TransformedTargetRegressor) and _transform_needs_positive_labels(value):
        return True
    if isinstance(value, type) or not hasattr(value, "fit"):
        return False
    return _needs_positive_labels(
        value.get_params(deep=False) if hasattr(value, "get_params") else vars(value)
    )


def _transform_needs_positive_labels(model: TransformedTargetRegressor) -> bool:
    """Tried out, since a logarithm or a root can be written in any number of ways."""
    transform = model.func if model.transformer is None else clone(model.transformer).fit_transform
    if transform is None:
        return False
    with warnings.catch_warnings(action="ignore"):
        labels = attempt(transform, np.linspace(-10, 10, 20).reshape(-1, 1))
    return isinstance(labels, Exception) or not np.isfinite(np.asarray(labels)).all()


def fit_own(models: Mapping[str, Any], task: Task) -> list[Candidate | Failure]:
    found: list[Candidate | Failure] = []
    for name, model in models.items():
        # A pipeline may pick columns by name, or hide a booster, so only a try can tell.
        outcome = attempt(_fit_on_text_or_codes, name, model, task, list(task.features))
        if isinstance(outcome, Exception) and AWKWARD_IN_NAMES.search("".join(task.features)):
            plain = attempt(_fit, name, model, task, [f"f{i}" for i in range(len(task.features))])
            outcome = outcome if isinstance(plain, Exception) else plain
        found.append(
            Failure(name, family_of(model), outcome) if isinstance(outcome, Exception) else outcome
        )
    return found


def _fit_on_text_or_codes(name: str, given: Any, task: Task, columns: list[str]) -> Candidate:
    """A model that may encode text gets it as text, and as codes only if it refuses that."""
    if not (task.levels and _may_encode(given)):
        return _fit(name, given, task, columns)
    on_text = attempt(_fit, name, given, task, columns, True)
    if isinstance(on_text, Candidate):
        return on_text
    if _encodes(given):
        raise on_text
    return _fit(name, given, task, columns)


def _parts(model: Any) -> dict[str, Any]:
    return {"": model} | (model.get_params() if hasattr(model, "get_params") else {})


def _may_encode(model: Any) -> bool:
    return _encodes(model) or any(isinstance(part, Pipeline) for part in _parts(model).values())


def _encodes(model: Any) -> bool:
    """Codes differ from row to row within a level, so an encoder must never get them."""
    return any(
        type(part).__name__.endswith("Encoder")
        or (name.endswith("cat_features") and part is not None)
        for name, part in _parts(model).items()
    )


def _fit(
    name: str, given: Any, task: Task, columns: list[str], takes_text: bool = False
) -> Candidate:
    model = _seeded_copy(given, task.seed)
    levels = task.levels if takes_text else {}
    texts = {
        column: np.array([*each.categories, np.nan], object) for column, each in levels.items()
    }

    def frame(X: np.ndarray) -> pd.DataFrame:
        table = pd.DataFrame(X.astype(np.float64), columns=columns)
        for column, text in texts.items():
            table[columns[column]] = text[X[:, column].astype(int)]
        return table

    def predict(X: np.ndarray) -> np.ndarray:
        return output(frame(X))

    def pairs(X: np.ndarray, background: np.ndarray) -> np.ndarray:
        return explain_pairs(model, frame(X), frame(background), task.cores)

    X = with_level_numbers(task.X, levels) if takes_text else task.X
    model.fit(frame(X), task.y.astype(int if task.is_classes else float))
    sample = X[spread_sample(len(X), CHECKED_ROWS)]
    output = output_of(model, True, frame(sample)) if task.is_classes else model.predict
    explainers = explainers_for(model, predict, task.effort, table=frame)
    return Candidate(name, family_of(model), predict, explainers, pairs, takes_text)


def _seeded_copy(given: Any, seed: int) -> Any:
    """A seed that the user has set is kept."""
    model = clone(given, safe=False)
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    unset = [k for k, v in parameters.items() if k.endswith("random_state") and v is None]
    for part in (model, *parameters.values()):
        if type(part).__module__.startswith("catboost"):
            # Its logs would overwrite those of the user's own fit.
            part.set_params(allow_writing_files=False)
            # CatBoost lists only the parameters that were given.
            if not {"random_seed", "random_state"} & set(part.get_params()):
                part.set_params(random_seed=seed)
    return model.set_params(**dict.fromkeys(unset, seed)) if unset else model


def family_of(model: Any) -> str:
    if isinstance(model, Pipeline):
        return family_of(model[-1])
    if type(model).__module__.startswith("sklearn.linear_model"):
        return "Linear"
    name = type(model).__name__.removesuffix("Regressor").removesuffix("Classifier")
    return FAMILIES.get(name, name)
