"""Any edit that can change a model's fit changes its fingerprint, and nothing else does."""

import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from rashomon_lab.study.fingerprint import fingerprint

HEADER = """
import dataclasses, enum, functools, os, threading, numpy as np, pandas as pd
import my_helpers
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import Ridge
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
"""
FOOTER = """
step = f if hasattr(f, "fit") else FunctionTransformer(f)
model = make_pipeline(step, Ridge())
"""
HELPERS = """
import time
STARTED = time.time()
LIMIT = EDIT
def inner(X): return X * EDIT
def outer(X): return inner(X)
"""
STEP = "class Step(TransformerMixin, BaseEstimator):\n def fit(self, X, y): return self\n"
# Each script defines `f`. The edit puts another number in place of EDIT.
EDITS = {
    "body": "f = lambda X: X * EDIT",
    "helper": "def g(X): return X * EDIT\ndef h(X): return g(X)\nf = lambda X: h(X)",
    "helper in a comprehension": "g = lambda x: x * EDIT\nf = lambda X: [g(x) for x in X]",
    "recursion": "def f(X, n=2): return g(X, n)\ndef g(X, n): return f(X, n - 1) if n else EDIT",
    "global": "A = {'a': [EDIT]}\nf = lambda X: X * A['a'][0]",
    "order of a dict": "A = dict.fromkeys([EDIT, 3 - EDIT])\nf = lambda X: X[list(A)]",
    "set": "f = lambda X: [c for c in X if c in {'a', 'b', 'c', 'd', 'xEDIT'}]",
    "closure": "def make(g): return lambda X: g(X)\nf = make(lambda X: X * EDIT)",
    "default": "def f(X, g=lambda X: X * EDIT): return g(X)",
    "keyword default": "def f(X, *, a=EDIT): return X * a",
    "function attribute": "def f(X): return X * f.a\nf.a = EDIT",
    "partial": "def g(X, a): return X * a * EDIT\nf = functools.partial(g, a=2)",
    "partial's argument": "def g(X, a): return X * a\nf = functools.partial(g, a=EDIT)",
    "cached helper": "@functools.cache\ndef g(): return EDIT\nf = lambda X: X * g()",
    "vectorized helper": "f = np.vectorize(lambda x: x * EDIT)",
    "library function": "g = [np.sin, np.cos][EDIT - 1]\nf = lambda X: g(X)",
    "array": "A = np.zeros(5000)\nA[2500] = EDIT\nf = lambda X: X * A.sum()",
    "frame": "A = pd.DataFrame({'a': ['x', 'yEDIT'], 'b': 1.0})\nf = lambda X: X.merge(A)",
    "series": "A = pd.Series(['x', 'yEDIT'], dtype='category')\nf = lambda X: X.a.map(A)",
    "fitted global": "A = StandardScaler().fit([[0], [EDIT]])\nf = lambda X: A.transform(X)",
    "dataclass": "@dataclasses.dataclass\nclass C: a: int = 0\nc = C(EDIT)\nf = lambda X: X * c.a",
    "enum": "class E(enum.Enum): A = EDIT\nf = lambda X: X * E.A.value",
    "bound method": "class C:\n def g(self, X): return X * EDIT\nf = C().g",
    "method": STEP + " def transform(self, X): return X * EDIT\nf = Step()",
    "class attribute": STEP + " a = EDIT\nf = Step()",
    "property": STEP + " @property\n def a(self): return EDIT\nf = Step()",
    "base class": STEP + " @staticmethod\n def a(): return EDIT\nclass Sub(Step): ...\nf = Sub()",
    "scorer": "def g(y, p): return EDIT\nf = GridSearchCV(Ridge(), {}, scoring=make_scorer(g))",
    "module's function": "f = lambda X: my_helpers.outer(X)",
    "module's constant": "f = lambda X: X * my_helpers.LIMIT",
    "import in a function": "def f(X):\n from my_helpers import outer\n return outer(X)",
}


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(script, number=1):
        sys.modules.pop("my_helpers", None)
        for name, text in {"my_helpers": HELPERS, "script": HEADER + script + FOOTER}.items():
            (tmp_path / f"{name}.py").write_text(text.replace("EDIT", str(number)))
        return runpy.run_path(str(tmp_path / "script.py"))["model"]

    yield run
    sys.modules.pop("my_helpers", None)


@pytest.mark.parametrize("script", EDITS.values(), ids=EDITS)
def test_an_edit_changes_the_fingerprint(build, script):
    first, again, edited = (fingerprint(build(script, number)) for number in (1, 1, 2))
    assert None not in (first, edited)
    assert first == again != edited


def test_comments_other_code_and_an_earlier_fit_change_nothing(build):
    script = STEP + " def transform(self, X): return X[:]\nf = Step()"
    other = build("# A comment.\nunused = threading.Lock()\n" + script).fit([[0], [1]], [0, 1])
    assert fingerprint(build(script)) == fingerprint(other) is not None


def test_every_process_gives_the_same_fingerprints(build, tmp_path):
    expected = [fingerprint(build(script)) for script in EDITS.values()]
    scripts = [(HEADER + script + FOOTER).replace("EDIT", "1") for script in EDITS.values()]
    program = f"""from rashomon_lab.study.fingerprint import fingerprint
import sys
sys.path.insert(0, {str(tmp_path)!r})
for script in {scripts!r}:
    exec(script)
    print(fingerprint(model))"""
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.split() == expected


@pytest.mark.parametrize(
    "script",
    [
        "f = lambda X: X.merge(pd.read_csv('prices.csv'))",
        "from numpy import load as weights\nf = lambda X: X * weights('weights.npy')",
        "f = lambda X: X * float(os.environ['SCALE'])",
        "f = lambda X: globals()['g'](X)",
        "f = lambda X: X.query('a < @limit')",
        "lock = threading.Lock()\nf = lambda X: lock and X",
    ],
)
def test_code_whose_inputs_cannot_be_seen_has_no_fingerprint(build, script):
    assert fingerprint(build(script)) is None


def test_what_a_frozen_step_has_learned_counts():
    first, again, other = (
        fingerprint(make_pipeline(FrozenEstimator(StandardScaler().fit([[0], [top]])), Ridge()))
        for top in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("model", "stored"),
    [
        (Ridge(alpha=2), "954d4230c6be70b6"),
        (
            make_pipeline(FunctionTransformer(np.log1p), RandomForestRegressor(5)),
            "ee342aa9104b6881",
        ),
        (LGBMRegressor(num_leaves=5, monotone_constraints=[1, 0]), "8d00ebaccd2378c8"),
    ],
)
def test_library_models_keep_the_fingerprints_that_version_0_2_stored(model, stored):
    assert fingerprint(model) == stored
