"""Whether a run continues a stored study or changes it."""

import hashlib
import inspect
import json
from collections.abc import Mapping
from numbers import Number
from types import CodeType, FunctionType
from typing import Any

import joblib

from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.settings import Settings, option
from rashomon_lab.training.engines import engine_module

SHARED = [name for name in DesignOptions.model_fields if name != "group"]
"""What all engines of a study must agree on. Groups only change how values are summed."""
LIBRARIES = ("builtins", "catboost", "lightgbm", "numpy", "sklearn", "xgboost")


def fit_settings(
    settings: Settings, engine: str, data_hash: str, models: Mapping[str, Any]
) -> dict[str, Any]:
    """All that decides a fit's result, but its seed and window."""
    names = {*SHARED, "method", "sampled_rows", *engine_module(engine).SETTINGS}
    own = {name: _fingerprint(model) for name, model in models.items()}
    return {
        "data_hash": data_hash,
        **settings.model_dump(mode="json", include=names),
        "models": own,
    }


def refuse_changes(
    study: str, stored: Mapping[str, dict[str, Any]], wanted: Mapping[str, dict[str, Any]]
) -> None:
    """Both mappings hold `fit_settings` by engine."""
    shared = {name: next(iter(wanted.values()))[name] for name in ("data_hash", *SHARED)}
    changes = {
        _describe_change(name, old[name], value)
        for engine, old in stored.items()
        for name, value in wanted.get(engine, shared).items()
        if old.get(name, value) != value
    }
    if changes:
        raise name_taken(study, f"with other settings: {'; '.join(sorted(changes))}")


def name_taken(study: str, how: str) -> InputError:
    return InputError(
        f'The study "{study}" is stored {how}. '
        "Name this one with --study, or add --replace to put it in that one's place."
    )


def _describe_change(name: str, old: Any, new: Any) -> str:
    if name == "data_hash":
        return "the data has changed"
    if name == "models":
        changed = sorted(model for model in old | new if old.get(model) != new.get(model))
        return f"your own models have changed ({', '.join(changed)})"
    old, new = (
        "unset" if value in (None, []) else json.dumps(value, ensure_ascii=False)
        for value in (old, new)
    )
    return f"{option(name)} was {old} and is now {new}"


def _fingerprint(model: Any) -> str:
    return hashlib.sha256(repr(_recipe(model)).encode()).hexdigest()[:16]


def _recipe(value: Any) -> Any:
    """An estimator's parameters and the user's own code in it, the same in every process."""
    if isinstance(value, FunctionType):
        is_library = value.__module__.partition(".")[0] in LIBRARIES
        if is_library:
            return value.__qualname__
        captured = _captured(value)
        return (_recipe(value.__code__), captured) if captured else _recipe(value.__code__)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _recipe(value.co_consts)
    if isinstance(value, type):
        mine = [
            each for each in value.__mro__ if each.__module__.partition(".")[0] not in LIBRARIES
        ]
        methods = [f for each in mine for f in vars(each).values() if isinstance(f, FunctionType)]
        return value.__name__, _recipe(methods)
    if isinstance(value, list | tuple):
        return [_recipe(each) for each in value]
    if isinstance(value, dict):
        return sorted((str(key), _recipe(each)) for key, each in value.items())
    if hasattr(value, "fit"):
        parameters = value.get_params() if hasattr(value, "get_params") else vars(value)
        return _recipe(type(value)), _recipe(parameters)
    return joblib.hash(value)


def _captured(function: FunctionType) -> list[tuple[str, str]]:
    """Constants that a function takes from around it, such as a notebook's `alpha = 0.9`."""
    seen = inspect.getclosurevars(function)
    defaults = {name: each.default for name, each in inspect.signature(function).parameters.items()}
    values = {**seen.globals, **seen.nonlocals, **defaults}
    return sorted((name, repr(each)) for name, each in values.items() if _is_constant(each))


def _is_constant(value: Any) -> bool:
    if isinstance(value, dict):
        return _is_constant(list(value.items()))
    if isinstance(value, list | tuple):
        return all(map(_is_constant, value))
    return isinstance(value, Number | str)
