"""A `quick` study with only its fits, or as it is usually written: with shap and pandas.

python -m benchmarks.usual_way fit|all FILE TARGET
"""

import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import loky
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.window import Window
from rashomon_lab.settings import Settings
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick import MODELS, fit_model

CORES = loky.cpu_count()


def fit_all(window: Window, seed: int, settings: Settings) -> dict[str, Any]:
    task = Task.of(window, seed, CORES, settings, Path())
    names = sorted(MODELS, key=lambda name: MODELS[name][0] != "RandomForest")
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(CORES) as pool:
        return dict(zip(names, pool.map(partial(fit_model, task=task), names), strict=True))


def importance(model: Any, X: np.ndarray, background: np.ndarray) -> np.ndarray:
    import shap

    if hasattr(model, "steps"):
        explainer = shap.LinearExplainer(model[-1], model[:-1].transform(background))
        return np.abs(explainer.shap_values(model[:-1].transform(X))).mean(axis=0)
    explainer = shap.TreeExplainer(model, background, feature_perturbation="interventional")
    return np.abs(explainer.shap_values(X, check_additivity=False)).mean(axis=0)


def summarise(fits: dict[tuple[int, int], tuple[pd.Series, pd.DataFrame]]) -> None:
    for eps in (0.02, 0.05, 0.1, 0.2, 0.3):
        ranks = {
            fit: values.loc[:, mae[values.columns] <= mae.min() * (1 + eps)].rank(ascending=False)
            for fit, (mae, values) in fits.items()
        }
        within = [
            each.corr().mask(np.eye(each.shape[1]) > 0).stack().mean() for each in ranks.values()
        ]
        consensus = {fit: each.mean(axis=1).rank() for fit, each in ranks.items()}
        across = [now.corr(consensus[s, w - 1]) for (s, w), now in consensus.items() if w]
        print(eps, np.nanmean(within), np.mean(across))


def main(work: str, file: str, target: str) -> None:
    settings = Settings(target=target)
    design = build_design(read_panel(Path(file), settings), settings)
    fits = {}
    # shap holds the interpreter's lock, so it gets processes, and with them the same cores.
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        for window in map(design.window, range(design.n_windows)):
            X, background = window.test.X[window.explained], window.background_X
            for seed in range(settings.seeds):
                models = fit_all(window, seed, settings)
                if work == "fit":
                    continue
                errors = {
                    name: m.predict(window.val.X) - window.val.y for name, m in models.items()
                }
                mae = pd.DataFrame(errors).abs().mean()
                names = mae.index[mae <= mae.min() * 1.3]
                explain = partial(importance, X=X, background=background)
                values = dict(zip(names, pool.map(explain, map(models.get, names)), strict=True))
                fits[seed, window.window_id] = (mae, pd.DataFrame(values))
    if fits:
        summarise(fits)


if __name__ == "__main__":
    main(*sys.argv[1:])
