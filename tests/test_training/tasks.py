import numpy as np

from rashomon_lab.ingest.design import build_design
from rashomon_lab.ingest.panel import read_panel
from rashomon_lab.settings import Settings
from rashomon_lab.training.engines.candidate import Task
from tests.product import shops

SHOPS = {"target": "sales", "id": "shop", "known": ["price", "promo", "event"], "lags": 1}


def window_of(source=None, **options):
    settings = Settings(**{"calendar": False} | (options or SHOPS))
    return build_design(
        read_panel(shops() if source is None else source, settings), settings
    ).window(0)


def task_of(window, scratch, seed=0, **options):
    rows, split = window.train, (window.head_end, window.tail_start)
    return Task(rows.X, rows.y, *split, window.features, seed, 1, Settings(**options), scratch)


def miss(result, predict, X):
    """How far the values are from adding up to the predictions."""
    rows = X if result.rows is None else X[result.rows]
    return np.abs(result.base_value + result.values.sum(axis=1) - predict(rows)).max()
