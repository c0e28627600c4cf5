"""Small problems with what real ones have: gaps, a flag, codes, zeros and a constant column."""

import socket
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

import numpy as np

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.settings import Settings
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.job import Job, run_job
from tests.product import loans, shops

SHOPS = {"target": "sales", "id": "shop", "known": ["price", "promo", "event"], "lags": 1}
FEATURES = ("constant", 'price "net" [€]', "a b", "a_b", "promo", "code")


def rows(count, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, len(FEATURES))).astype(np.float32)
    X[:, 0], X[:, 4], X[:, 5] = 7, X[:, 4] > 0, rng.integers(4, size=count)
    y = 50 + 4 * X[:, 1] + 2 * X[:, 2] * X[:, 4] + np.sin(2 * X[:, 3]) + X[:, 5]
    gaps = rng.random(X.shape) < [0, 0.1, 0.1, 0, 0, 0.1]
    X[gaps] = np.nan
    return X, y + 3 * gaps[:, 2] + rng.normal(size=count)


X, BACKGROUND = rows(60, seed=1)[0], rows(20, seed=2)[0]


def task(scratch, seed=0, **options):
    return Task(
        *rows(400, 0), 320, 320, FEATURES, seed, 1, Settings(**options), scratch, rows(200, 4)
    )


def task_of_classes(scratch, **options):
    """The same problem, as whether the label is high."""
    plain = task(scratch, **options)
    y, later_y = ((each > 55).astype(float) for each in (plain.y, plain.validation[1]))
    validation = (plain.validation[0], later_y)
    return replace(plain, y=y, validation=validation, is_classes=True, trained_for="log_loss")


@contextmanager
def hosts_called():
    """The hosts that Python connects to meanwhile."""
    hosts, connect = set(), socket.socket.connect

    def record(self, address):
        hosts.add(address[0])
        return connect(self, address)

    with mock.patch.object(socket.socket, "connect", record):
        yield hosts


def window_of(source=None, **options):
    settings = Settings(**{"calendar": False} | (options or SHOPS))
    return build_design(
        read_panel(shops() if source is None else source, settings), settings
    ).window(0)


def task_of(window, scratch, seed=0, **options):
    return Task.of(window, seed, 1, Settings(**options), scratch)


def miss(result, predict, X):
    """How far the values are from adding up to the predictions."""
    explained = X if result.rows is None else X[result.rows]
    return np.abs(result.base_value + result.values.sum(axis=1) - predict(explained)).max()


def assert_sound_classifiers(engine, options):
    """A whole fit on loans, by the audit's own rule for values that add up."""
    window = window_of(loans(800), target="outcome", features_as_is=True, key="loan", explain="L3")
    job = Job(engine, 0, window, options, {}, 9.0, {"data_hash": ""}, 1, trained_for="log_loss")
    tables = run_job(job)
    found = tables["explanations"].to_pandas()
    allowed = 1e-4 * found.prediction_std + found.rounding_error
    assert tables["models"].to_pandas().failure.isna().all()
    assert len(found) >= 3
    assert (found.additivity_error <= allowed).all()
    assert set(found.is_exact) == {True, False}, list(found.model)
    values = tables["shap_values"].to_pandas()
    sizes = values.value.abs().groupby(values.feature, observed=True).mean()
    assert sizes.idxmax() == "debt"
