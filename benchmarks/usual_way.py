"""One seed of a `quick` study as it is usually written: with shap and pandas.

python -m benchmarks.usual_way FILE TARGET
"""

import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import loky
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from rashomon_lab.ingest.clean.panel import read_panel
from rashomon_lab.ingest.design.build import build_design
from rashomon_lab.ingest.design.window import Baseline, Window
from rashomon_lab.settings import Settings
from rashomon_lab.training.baseline import without_baseline
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick.field import Entry
from rashomon_lab.training.engines.quick.model import LinearPart, Model
from rashomon_lab.training.engines.quick.rounds import Search

CORES = loky.cpu_count()


def fit_all(window: Window, seed: int, settings: Settings) -> dict[str, Model]:
    task = without_baseline(Task.of(window, seed, CORES, settings, Path()), window.baseline)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(CORES) as pool:
        found = Search(task, pool).run()
    return {each.name: each.model for each in found if isinstance(each, Entry)}


def importance(
    model: Model, X: np.ndarray, background: np.ndarray, baseline: Baseline
) -> np.ndarray:
    import shap

    values = np.zeros(X.shape)
    if baseline.column is not None:
        values[:, baseline.column] = baseline.of(X) - baseline.of(background).mean()
    for weight, part in model.parts:
        if isinstance(part, LinearPart):
            explainer = shap.LinearExplainer((part.coefficients, 0.0), part.centred(background))
            values += weight * explainer.shap_values(part.centred(X))
        else:
            explainer = shap.TreeExplainer(
                part.trees, background, feature_perturbation="interventional"
            )
            values += weight * explainer.shap_values(X, check_additivity=False)
    return np.abs(values).mean(axis=0)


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


def main(file: str, target: str) -> None:
    settings = Settings(target=target, seeds=1, windows=2)
    design = build_design(read_panel(Path(file), settings), settings)
    fits = {}
    # shap holds the interpreter's lock, so it gets processes, and with them the same cores.
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        for window in map(design.window, range(design.n_windows)):
            X, background = window.test.X[window.explained], window.background_X
            for seed in range(settings.seeds):
                models = fit_all(window, seed, settings)
                left = window.val.y - window.baseline.of(window.val.X)
                errors = {name: m.predict(window.val.X) - left for name, m in models.items()}
                mae = pd.DataFrame(errors).abs().mean()
                names = mae.index[mae <= mae.min() * 1.3]
                explain = partial(importance, X=X, background=background, baseline=window.baseline)
                values = dict(zip(names, pool.map(explain, map(models.get, names)), strict=True))
                fits[seed, window.window_id] = (mae, pd.DataFrame(values))
    summarise(fits)


if __name__ == "__main__":
    main(*sys.argv[1:])
