"""Turns a user's model into an estimator that learns as that one did, from X and y alone."""

import inspect
import json
import operator
import re
from collections.abc import Iterator
from copy import copy
from typing import Any

from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

LIGHTGBM_ROUNDS = {
    *("n_estimators", "num_iterations", "num_iteration", "n_iter", "max_iter", "nrounds"),
    *("num_tree", "num_trees", "num_round", "num_rounds", "num_boost_round"),
}
LIGHTGBM_STOPPING = {
    *("early_stopping", "early_stopping_round", "early_stopping_rounds", "n_iter_no_change")
}
CATBOOST_REPLACED = {
    *("n_estimators", "num_boost_round", "num_trees", "eta", "use_best_model"),
    *("early_stopping_rounds", "od_type", "od_wait", "od_pval", "best_model_min_trees"),
}
TWO_CLASSES = re.compile(r"binary|logloss|crossentropy", re.IGNORECASE)
OTHER_TASKS = re.compile(r"multiclass|rank", re.IGNORECASE)

OTHER_TASK = (
    "it is a ranker or learns more than two classes. Give a regressor, or a classifier of two"
)
LACKS_SETTINGS = (
    "it does not hold the settings that it was trained with. Give an unfitted {} with those "
    "settings, or a fitted one that was saved with pickle or joblib"
)
NEEDS_VALIDATION_ROWS = (
    "it stops early, which needs validation rows of its own. Fit it once with them, so that it "
    "gets the rounds that it kept, or set the number of rounds and turn early stopping off"
)


class CannotRefit(Exception):
    """The message gives the reason and what to do."""


def recipe(model: Any, in_wrapper: bool = False) -> Any:
    """The model itself, unless its last fit took something that its parameters do not hold.

    `in_wrapper` says that the user's own `fit` calls this one, and may give it validation rows.
    """
    library = _library(model)
    if isinstance(model, FrozenEstimator):
        if hasattr(model, "predict"):
            raise CannotRefit("it is frozen, and may have seen the test rows. Give its .estimator")
        return model
    if not hasattr(model, "fit"):
        return _from_booster(model, library)
    in_wrapper = in_wrapper or _has_own_fit(model)
    if not library:
        return _wrapper(model, in_wrapper)
    if _is_self_contained(model):
        _refuse_loaded_xgboost(model)
        return model
    boosters = {"lightgbm": _lightgbm, "xgboost": _xgboost, "catboost": _catboost}
    return boosters[library](model, in_wrapper)


def _library(model: Any) -> str:
    """That of its class or of a base class, if it is one of the three boosting libraries."""
    homes = (cls.__module__.partition(".")[0] for cls in type(model).__mro__)
    return next((home for home in homes if home in ("lightgbm", "xgboost", "catboost")), "")


def _has_own_fit(model: Any) -> bool:
    owner = next((cls for cls in type(model).__mro__ if "fit" in vars(cls)), type(model))
    return owner.__module__.partition(".")[0] not in ("sklearn", "lightgbm", "xgboost", "catboost")


def _is_self_contained(model: Any) -> bool:
    """Whether the user's own `fit` takes only rows and labels, so that its code is the recipe."""
    if not _has_own_fit(model):
        return False
    taken = inspect.signature(model.fit).parameters.values()
    is_open = any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in taken)
    return not is_open and len({each.name for each in taken} - {"sample_weight"}) <= 2


def _from_booster(booster: Any, library: str) -> Any:
    if library == "xgboost":
        raise CannotRefit(
            "an XGBoost Booster does not keep all its settings, such as its objective function "
            "and callbacks. Give an XGBRegressor with the settings that it was trained with"
        )
    if not hasattr(booster, "model_to_string"):
        raise CannotRefit("it has no fit and predict. Give a regressor, or a LightGBM Booster")
    import lightgbm

    # Read back from text, the parameters have their main names, which win over any alias.
    saved = lightgbm.Booster(model_str=booster.model_to_string())
    objective = saved.params.get("objective", "custom")
    if objective == "custom":
        raise CannotRefit(LACKS_SETTINGS.format("LGBMRegressor"))
    if OTHER_TASKS.search(objective):
        raise CannotRefit(OTHER_TASK)
    _refuse_changing_rate(saved)
    dropped = {"categorical_feature", "num_threads", *LIGHTGBM_ROUNDS, *LIGHTGBM_STOPPING}
    kept = {name: value for name, value in saved.params.items() if name not in dropped}
    rounds = saved.current_iteration()
    kind = lightgbm.LGBMClassifier if TWO_CLASSES.search(objective) else lightgbm.LGBMRegressor
    return kind(**kept | {"n_estimators": rounds, "verbosity": -1})


def _lightgbm(model: Any, in_wrapper: bool) -> Any:
    parameters = model.get_params()
    stopping = LIGHTGBM_STOPPING & set(parameters)
    stops_early = any((parameters[name] or 0) > 0 for name in stopping)
    if not model.__sklearn_is_fitted__():
        if stops_early and not in_wrapper:
            raise CannotRefit(NEEDS_VALIDATION_ROWS)
        return model
    booster = model.booster_
    if not in_wrapper:
        _refuse_changing_rate(booster)
    rounds = model.best_iteration_ or booster.current_iteration()
    was_continued = rounds > booster.params.get("num_iterations", rounds)
    if not (model.best_iteration_ or stops_early or was_continued):
        return model
    changes = dict.fromkeys(LIGHTGBM_ROUNDS & set(parameters), rounds) | dict.fromkeys(stopping)
    return clone(model).set_params(**changes)


def _refuse_changing_rate(booster: Any) -> None:
    """LightGBM forgets its callbacks, but each tree records its learning rate."""
    text = booster.model_to_string()
    # A tree that holds the starting value records 1. DART rescales trees by itself.
    rates = set(re.findall(r"^shrinkage=(.*)$", text, re.MULTILINE)) - {"1"}
    if len(rates) > 1 and "[boosting: dart]" not in text:
        raise CannotRefit(
            "its learning rate changed during training, and LightGBM does not keep the callback. "
            "Give a subclass of LGBMRegressor whose fit(X, y) passes the callback"
        )


def _xgboost(model: Any, in_wrapper: bool) -> Any:
    from xgboost.callback import EarlyStopping, TrainingCheckPoint

    _refuse_loaded_xgboost(model)
    callbacks, changes = model.callbacks or [], dict[str, Any]()
    stops_early = model.early_stopping_rounds or any(
        isinstance(each, EarlyStopping) for each in callbacks
    )
    # A checkpoint would overwrite the files of the user's own fit.
    dropped: tuple[type, ...] = (TrainingCheckPoint,)
    if model.__sklearn_is_fitted__():
        rounds = model.get_booster().num_boosted_rounds()
        if hasattr(model, "best_iteration") and model.booster != "gblinear":
            rounds = model.best_iteration + 1
        if stops_early or rounds != model.get_num_boosting_rounds():
            changes = {"n_estimators": rounds, "early_stopping_rounds": None}
            dropped += (EarlyStopping,)
    elif stops_early and not in_wrapper:
        raise CannotRefit(NEEDS_VALIDATION_ROWS)
    if any(isinstance(each, dropped) for each in callbacks):
        changes["callbacks"] = [each for each in callbacks if not isinstance(each, dropped)] or None
    return clone(model).set_params(**changes) if changes else model


def _refuse_loaded_xgboost(model: Any) -> None:
    """`load_model` sets `booster` and `base_score`, but not the metric that training adds."""
    if _library(model) != "xgboost" or not hasattr(model, "get_booster"):
        return
    if model.__sklearn_is_fitted__() and model.booster and model.base_score is not None:
        learner = json.loads(model.get_booster().save_config())["learner"]
        has_no_default = learner["learner_train_param"]["disable_default_eval_metric"] == "1"
        if not (learner["metrics"] or has_no_default):
            raise CannotRefit(f"after load_model, {LACKS_SETTINGS.format('XGBRegressor')}")


def _catboost(model: Any, in_wrapper: bool) -> Any:
    from catboost import CatBoost, CatBoostClassifier, CatBoostRegressor

    parameters = model.get_params()
    if model.is_fitted() and "training" not in model.get_metadata():  # As after `sum_models`.
        raise CannotRefit(LACKS_SETTINGS.format("CatBoostRegressor"))
    used = model.get_all_params() if model.is_fitted() else parameters
    loss = str(used.get("loss_function"))
    if OTHER_TASKS.search(loss):
        raise CannotRefit(OTHER_TASK)
    # With `eval_fraction`, CatBoost sets its own validation rows aside.
    picks_best = used.get("use_best_model") and not used.get("eval_fraction")
    if not model.is_fitted():
        if picks_best and not in_wrapper:
            raise CannotRefit(NEEDS_VALIDATION_ROWS)
    elif picks_best or (model.tree_count_ != used["iterations"] and not used.get("eval_fraction")):
        parameters = {k: v for k, v in parameters.items() if k not in CATBOOST_REPLACED}
        # CatBoost chooses these two by the number of rounds allowed.
        parameters |= {name: used[name] for name in ("learning_rate", "leaf_estimation_iterations")}
        parameters["iterations"] = model.tree_count_
    if type(model) is CatBoost:
        return (CatBoostClassifier if TWO_CLASSES.search(loss) else CatBoostRegressor)(**parameters)
    return model if parameters == model.get_params() else type(model)(**parameters)


def _wrapper(model: Any, in_wrapper: bool) -> Any:
    """A pipeline, an ensemble or any other estimator, with the recipe of each of its parts."""
    has_parameters, attributes = hasattr(model, "get_params"), getattr(model, "__dict__", {})
    parameters = model.get_params(deep=False) if has_parameters else attributes
    # Most wrappers fit a copy, and only the copy knows where it stopped.
    copies = {} if _is_self_contained(model) else attributes
    handled: set[int] = set()

    def convert(part: Any, fitted: Any) -> Any:
        if type(part) in (list, tuple):
            name = part[0] if part and isinstance(part[0], str) else None
            fitted = copies.get("named_estimators_", {}).get(name)
            items = [convert(each, fitted) for each in part]
            return part if all(map(operator.is_, items, part)) else type(part)(items)
        if not _is_estimator(part):
            return part
        source = fitted if type(fitted) is type(part) else part
        handled.update((id(part), id(source)))
        found = recipe(source, in_wrapper)
        return part if found is source else found

    converted = {name: convert(part, copies.get(f"{name}_")) for name, part in parameters.items()}
    for part in _estimators(copies):
        if id(part) not in handled and recipe(part, in_wrapper=True) is not part:
            raise CannotRefit(
                f"the {type(part).__name__} inside it was fitted with arguments, such as "
                "validation rows, that it does not keep. Give that fitted model itself, "
                "such as a search's best_estimator_"
            )
    changes = {name: part for name, part in converted.items() if part is not parameters[name]}
    if not changes:
        return model
    if has_parameters:
        return clone(model).set_params(**changes)
    changed = copy(model)
    vars(changed).update(changes)
    return changed


def _estimators(attributes: dict[str, Any]) -> Iterator[Any]:
    for value in attributes.values():
        yield from filter(_is_estimator, value if isinstance(value, list) else [value])


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and not isinstance(value, type)
