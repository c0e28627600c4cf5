"""Our explainer and its peers, each from a fitted model to interventional SHAP values."""

import multiprocessing
import os
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import shap
import shapiq
import woodelf
from threadpoolctl import threadpool_limits

import rashomon_lab
from benchmarks.measure import best_time

Contender = Callable[[Any, pd.DataFrame, pd.DataFrame], np.ndarray]


def ours(model: Any, X: pd.DataFrame, background: pd.DataFrame, cores: int = 1) -> np.ndarray:
    return rashomon_lab.explain(model, X, background, cores=cores).values


def with_shap(model: Any, X: pd.DataFrame, background: pd.DataFrame) -> np.ndarray:
    masker = shap.maskers.Independent(background, max_samples=len(background))
    explainer = shap.TreeExplainer(model, masker, feature_perturbation="interventional")
    return explainer.shap_values(X, check_additivity=False)


def with_woodelf(model: Any, X: pd.DataFrame, background: pd.DataFrame) -> np.ndarray:
    return woodelf.WoodelfExplainer(model, background).shap_values(X, verbose=False)


def with_shapiq(model: Any, X: pd.DataFrame, background: pd.DataFrame) -> np.ndarray:
    # Left to choose, shapiq hands large inputs to woodelf, which is measured apart.
    explainer = shapiq.TreeExplainer(
        model, mode="interventional", reference_dataset=background.to_numpy(), backend="shapiq"
    )
    rows = explainer.explain_X(X.to_numpy())
    return np.array([row.get_n_order_values(1) for row in rows])


PEERS: dict[str, Contender] = {"woodelf": with_woodelf, "shapiq": with_shapiq, "shap": with_shap}


def on_one_core(
    contender: Contender, model: Any, X: pd.DataFrame, background: pd.DataFrame, limit: float | None
) -> tuple[float, np.ndarray] | str:
    """Seconds and values, or why there are none. A run is stopped once it has passed `limit`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def work() -> None:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        warnings.simplefilter("ignore")
        threadpool_limits(1)
        try:
            sender.send(best_time(lambda: contender(model, X, background)))
        except Exception as error:
            sender.send(type(error).__name__)

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    sender.close()
    try:
        # Quick runs are repeated, so the wait allows for that.
        return receiver.recv() if receiver.poll(limit and max(limit + 0.1, 1.6)) else "slower"
    except EOFError:
        return "crashed"
    finally:
        process.kill()
        process.join()
