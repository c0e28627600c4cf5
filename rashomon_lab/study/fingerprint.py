"""A hash of a user's model that changes whenever the code or the values that fit it change."""

import copyreg
import dis
import hashlib
import inspect
import json
import os
import pickle
import re
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property, reduce
from importlib import metadata
from itertools import takewhile
from numbers import Number
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import joblib
import numpy as np
import pandas as pd

LIBRARIES = ("builtins", "catboost", "lightgbm", "numpy", "sklearn", "xgboost")
HIDDEN_INPUTS = re.compile(
    r"eval|exec|query|globals|modules|_getframe|__import__|import_module|environ|getenv|argv|input"
    r"|open|urlopen|connect|load|load_model|loadtxt|genfromtxt|fromfile|(read|scan)_\w+"
)
"""Code that uses one of these names may depend on a file, a server or code built from text."""
BOOKKEEPING = re.compile(
    r"_abc_impl|_sklearn_version|__(annotations|builtins|cached|dict|doc|file|firstlineno|loader"
    r"|module|path|slotnames|spec|warningregistry|weakref)__"
)
"""Attributes that can differ between two processes that run the same code."""
SCALARS = (type(None), type(...), bool, int, float, complex, str, bytes)


def fingerprint(model: Any) -> str | None:
    """The same in every process for the same model. None if a change could go unnoticed."""
    from sklearn.base import clone  # It takes a second to load.

    walk = _Walk()
    try:
        # A clone holds what the next fit starts from, without what an earlier fit has learned.
        everything = walk.describe(clone(model, safe=False))
        if walk.is_custom and walk.has_hidden_inputs:
            return None
        description = everything if walk.is_custom else _parameters(model)
    except Exception:  # Any object may refuse to be copied or read, with an error of its own.
        return None
    return hashlib.sha256(repr(description).encode()).hexdigest()[:16]


class _Walk:
    """Describes all that an object can reach. Library code is described by its name."""

    def __init__(self) -> None:
        self.is_custom = False
        """Whether parameters alone leave something out: the user's code, or a frozen model."""
        self.has_hidden_inputs = False
        # Holding each object keeps its id from being given to another.
        self.seen: dict[int, tuple[int, Any]] = {}

    def describe(self, value: Any) -> Any:
        if isinstance(value, str | Path) and os.path.isfile(value):  # noqa: PTH113 (never raises)
            self.has_hidden_inputs = True
        if type(value) in SCALARS:
            return value
        if type(value) is tuple:
            return [self.describe(each) for each in value]
        if id(value) in self.seen:
            return "seen", self.seen[id(value)][0]
        self.seen[id(value)] = len(self.seen), value
        return type(value).__name__, self.describe(self._parts(value))

    def _parts(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, ModuleType):
            if _is_library(value.__name__):
                return value.__name__
            self.is_custom = True
            return _attributes(vars(value))
        if isinstance(value, CodeType):
            self._note_names(*value.co_names)
            signature = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
            body = value.co_code, value.co_exceptiontable, value.co_consts, value.co_names
            return repr(signature), value.co_flags, body
        contents = _contents(value)
        return self._object(value) if contents is None else contents

    def _function(self, function: FunctionType) -> Any:
        # A decorator copies `__module__` from what it wraps. The globals tell whose code it is.
        is_library = _is_library(function.__globals__.get("__name__"))
        if is_library and _is_importable(function):
            self._note_names(function.__name__)
            return function.__module__, function.__qualname__
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
        held = function.__defaults__, function.__kwdefaults__, _attributes(vars(function))
        if is_library:
            return function.__code__.co_qualname, closure, held
        self.is_custom = True
        used = tuple(_used_values(function.__code__, function.__globals__, closure))
        return function.__name__, function.__code__, used, held

    def _class(self, cls: type) -> Any:
        is_library = _is_library(cls.__module__)
        self.is_custom |= not is_library or cls.__name__ == "FrozenEstimator"
        if is_library and (cls.__module__ == "builtins" or _is_importable(cls)):
            return cls.__module__, cls.__qualname__
        return cls.__name__, type(cls), cls.__bases__, _attributes(vars(cls))

    def _object(self, value: Any) -> Any:
        """What pickle would save, but with the code that pickle only names."""
        reducer = copyreg.dispatch_table.get(type(value))
        saved = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(saved, str):
            self._note_names(saved)
            if hasattr(value, "__wrapped__"):
                return value.__wrapped__
            pickle.dumps(value)  # Fails unless the name leads back to this object.
            home = pickle.whichmodule(value, saved)  # type: ignore[attr-defined]
            if not _is_library(home):  # Compiled code of the user's.
                self.is_custom = self.has_hidden_inputs = True
            return home, saved
        # The user's own `__getstate__` may leave attributes out.
        own = {} if _is_library(type(value).__module__) else getattr(value, "__dict__", {})
        parts = (tuple(part) if isinstance(part, Iterator) else part for part in saved)
        return type(value), _attributes(own), *parts

    def _note_names(self, *names: str) -> None:
        self.has_hidden_inputs |= any(map(HIDDEN_INPUTS.fullmatch, names))


def _contents(value: Any) -> Any:
    """Of the types that pickle refuses or saves differently in each process. None for others."""
    kind = type(value)
    if kind is list:
        return tuple(value)
    if kind in (dict, MappingProxyType):
        return tuple(item for item in value.items() if item[0] != "_sklearn_version")
    if kind in (set, frozenset):
        return tuple(sorted(value, key=repr))
    if kind is np.ndarray:
        return value.shape, value.tolist() if value.dtype.hasobject else joblib.hash(value)
    if kind is pd.DataFrame:
        return value.columns, value.index, value.attrs, [each.array for _, each in value.items()]
    if kind is MethodType:
        return value.__func__, value.__self__
    if kind is property:
        return value.fget, value.fset
    if kind in (staticmethod, classmethod, cached_property):
        return value.func if kind is cached_property else value.__func__
    if kind.__module__ == "numba.core.registry":
        return value.py_func, value.targetoptions
    return None


def _attributes(namespace: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(
        (name, namespace[name]) for name in sorted(namespace) if not BOOKKEEPING.fullmatch(name)
    )


def _used_values(code: CodeType, scope: dict[str, Any], closure: dict[str, Any]) -> Iterator[Any]:
    """The globals, enclosed variables and imports that the code reads."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for index, step in enumerate(steps):
        source = closure if step.opname.endswith("DEREF") else scope
        is_read = re.fullmatch(r"LOAD_(GLOBAL|NAME|\w*DEREF|FROM_DICT_OR_GLOBALS)", step.opname)
        if is_read and step.argval in source:
            value = source[step.argval]
            # Of a module, only the attribute that is read counts.
            for read in takewhile(_reads_attribute, steps[index + 1 :]):
                if isinstance(value, ModuleType) and not _is_library(value.__name__):
                    value = getattr(value, read.argval)
            yield step.argval, value
        elif step.opname == "IMPORT_NAME":
            level, names = (each.argval for each in steps[index - 2 : index])
            module = __import__(step.argval, scope, None, names, level)
            yield tuple(getattr(module, name) for name in names) if names else module
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_values(constant, scope, closure)


def _reads_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def _is_importable(value: Any) -> bool:
    """Whether a library holds it under its name, which is not so for one made at run time."""
    home, path = sys.modules.get(value.__module__), value.__qualname__.split(".")
    found = reduce(lambda owner, name: getattr(owner, name, None), path, home)
    return _is_library(value.__module__) and found is value


def _is_library(module: str | None) -> bool:
    """Whether it is part of Python, or was installed from a package index."""
    package = (module or "").partition(".")[0]
    if package in LIBRARIES or package in sys.builtin_module_names:
        return True
    spec = getattr(sys.modules.get(package), "__spec__", None)
    if package == "__main__" or spec is None:
        return False
    path = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
    if {"site-packages", "dist-packages"} & set(path.parts):
        return package not in _installed_from_source()
    in_python = path.is_relative_to(sysconfig.get_path("stdlib"))
    return in_python or spec.origin == "frozen" or "DLLs" in path.parts


@cache
def _installed_from_source() -> set[str]:
    """Packages from a folder or a repository, whose code can change under the same version."""
    return {
        file.parts[0].removesuffix(".py")
        for found in metadata.distributions()
        if {"dir_info", "vcs_info"} & set(json.loads(found.read_text("direct_url.json") or "{}"))
        and (found.read_text("INSTALLER") or "").strip() != "conda"
        for file in found.files or ()
    }


def _parameters(value: Any) -> Any:
    """Describes a model made of library objects. Stored studies hold the hash of this form."""
    if isinstance(value, FunctionType):
        if value.__module__.partition(".")[0] in LIBRARIES:
            return value.__qualname__
        code, constants = _parameters(value.__code__), _constants(value)
        return (code, constants) if constants else code
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _parameters(value.co_consts)
    if isinstance(value, type):
        bases = [c for c in value.__mro__ if c.__module__.partition(".")[0] not in LIBRARIES]
        methods = [f for base in bases for f in vars(base).values() if isinstance(f, FunctionType)]
        return value.__name__, _parameters(methods)
    if isinstance(value, list | tuple):
        return [_parameters(each) for each in value]
    if isinstance(value, dict):
        return sorted((str(key), _parameters(each)) for key, each in value.items())
    if hasattr(value, "fit"):
        parameters = value.get_params() if hasattr(value, "get_params") else vars(value)
        return _parameters(type(value)), _parameters(parameters)
    return joblib.hash(value)


def _constants(function: FunctionType) -> list[tuple[str, str]]:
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
