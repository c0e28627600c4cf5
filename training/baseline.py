"""A forecast's fixed part, taken off the labels for every engine and put back on its models."""

from dataclasses import replace
from functools import partial

import numpy as np

from rashomon_lab.ingest.design.window import Baseline
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task
from rashomon_lab.training.explain.attribution import Attribution, Explainer


def without_baseline(task: Task, baseline: Baseline) -> Task:
    X, y = task.validation
    return replace(task, y=task.y - baseline.of(task.X), validation=(X, y - baseline.of(X)))


def with_baseline(model: Candidate | Failure, baseline: Baseline) -> Candidate | Failure:
    """A model of the task without its baseline, as one that forecasts the label."""
    if isinstance(model, Failure):
        return model
    learnt = model.predict

    def predict(X: np.ndarray) -> np.ndarray:
        return np.asarray(learnt(X), np.float64).reshape(len(X)) + baseline.of(X)

    explainers = {
        method: partial(_explain, each, baseline) for method, each in model.explainers.items()
    }
    return replace(model, predict=predict, explainers=explainers)


def _explain(
    explainer: Explainer, baseline: Baseline, X: np.ndarray, background: np.ndarray
) -> Attribution:
    """The baseline is linear in one feature, which every method credits with all of it."""
    result, mean = explainer(X, background), float(baseline.of(background).mean())
    values = result.values.astype(np.float64)
    if baseline.column is not None:
        values[:, baseline.column] += (
            baseline.of(X if result.rows is None else X[result.rows]) - mean
        )
    return replace(result, values=values, base_value=result.base_value + mean)
