"""Our explainer and its peers, each from a fitted model to one kind of SHAP values.

A contender gives path-dependent values if it has no background.
"""

import multiprocessing
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import catboost
import lightgbm
import numpy as np
import pandas as pd
import shap
import shapiq
import woodelf
import xgboost
from threadpoolctl import threadpool_limits

import rashomon_lab
from benchmarks.measure import best_time

Background = pd.DataFrame | None
Contender = Callable[[Any, pd.DataFrame, Background], np.ndarray]


def ours(model: Any, X: pd.DataFrame, background: Background, pairs: bool = False) -> np.ndarray:
    """Conversion and the check against the model's own `predict` are part of this call."""
    return rashomon_lab.explain(model, X, background, interactions=pairs, cores=1).values


def with_shap(model: Any, X: pd.DataFrame, background: Background) -> np.ndarray:
    if background is None:
        return shap.TreeExplainer(model).shap_values(X, check_additivity=False)
    masker = shap.maskers.Independent(background, max_samples=len(background))
    explainer = shap.TreeExplainer(model, masker, feature_perturbation="interventional")
    return explainer.shap_values(X, check_additivity=False)


def with_woodelf(model: Any, X: pd.DataFrame, background: Background) -> np.ndarray:
    return woodelf.WoodelfExplainer(model, background).shap_values(X, verbose=False)


def pairs_with_woodelf(model: Any, X: pd.DataFrame, background: Background) -> np.ndarray:
    return woodelf.WoodelfExplainer(model, background).shap_interaction_values(X, verbose=False)


def with_shapiq(model: Any, X: pd.DataFrame, background: Background) -> np.ndarray:
    return np.array([row.get_n_order_values(1) for row in _shapiq_rows(model, X, background)])


def pairs_with_shapiq(model: Any, X: pd.DataFrame, background: Background) -> np.ndarray:
    rows = _shapiq_rows(model, X, background, max_order=2, index="SII")
    halves = [(row.get_n_order_values(1), row.get_n_order_values(2) / 2) for row in rows]
    return np.array([pairs + np.diag(values - pairs.sum(axis=1)) for values, pairs in halves])


def _shapiq_rows(model: Any, X: pd.DataFrame, background: Background, **index: Any) -> Any:
    against = {}
    if background is not None:
        against = {"mode": "interventional", "reference_dataset": background.to_numpy()}
    # Left to choose, shapiq hands large inputs to woodelf, which is measured apart.
    explainer = shapiq.TreeExplainer(model, backend="shapiq", **against, **index)
    return explainer.explain_X(X.to_numpy())


def with_own_library(model: Any, X: pd.DataFrame, _: Background) -> np.ndarray:
    if isinstance(model, lightgbm.LGBMModel):
        return model.predict(X, pred_contrib=True)[:, :-1]
    if isinstance(model, xgboost.XGBModel):
        rows = xgboost.DMatrix(X, nthread=1)
        return model.get_booster().predict(rows, pred_contribs=True)[:, :-1]
    if isinstance(model, catboost.CatBoost):
        rows = catboost.Pool(X, thread_count=1)
        return model.get_feature_importance(rows, "ShapValues", thread_count=1)[:, :-1]
    raise NotImplementedError


@dataclass(frozen=True)
class Kind:
    ours: Contender
    peers: dict[str, Contender]
    """Those that win on shallow trees come first."""
    has_background: bool = True


PEERS: dict[str, Contender] = {"woodelf": with_woodelf, "shap": with_shap, "shapiq": with_shapiq}
KINDS = {
    "interventional": Kind(ours, PEERS),
    "path-dependent": Kind(
        ours, {"own library": with_own_library, "shapiq": with_shapiq} | PEERS, has_background=False
    ),
    # shap has no interventional interactions.
    "interactions": Kind(
        partial(ours, pairs=True), {"woodelf": pairs_with_woodelf, "shapiq": pairs_with_shapiq}
    ),
}


def on_one_core(
    contender: Contender, model: Any, X: pd.DataFrame, background: Background, limit: float | None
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
        except NotImplementedError:
            sender.send("none")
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
