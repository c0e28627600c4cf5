"""The model searches. An engine is a module of this package that is named in `ENGINES`.

It has `LIBRARIES` (whose versions a result records), `SETTINGS` (the options that change its
results), `check(options)` (raises InputError if it cannot run here) and the context manager
`search(task)`, which gives the models, ready to predict and explain until it exits.
"""

import importlib
from types import ModuleType

ENGINES = {"quick": 0.5, "autogluon": 3.0, "h2o": 2.0, "own": 0.5}
"""With the gigabytes that a fit needs before any data."""


def engine_module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")
