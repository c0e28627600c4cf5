"""Sampling the models that AutoGluon stacks on bags of trees."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit

from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.explain.exact import Restated
from rashomon_lab.training.explain.kernel.steps import predict_steps
from rashomon_lab.training.explain.methods import SAMPLED_ROWS
from rashomon_lab.training.explain.sampling import Mixtures
from rashomon_lab.training.explain.trees import Trees

SAMPLING_SHARE = 0.05
"""Of the budget, for sampling the stackers and networks of a fit."""
FEWEST_SAMPLED_ROWS, TIMED_ROWS = 20, 2

Bag = list[tuple[Restated, list[int]]]
"""Its folds, each with those of our columns that it reads."""


def bag_outputs(bag: Bag, mixtures: Mixtures, task: Task) -> np.ndarray:
    """What AutoGluon would pass on to a stacker, for each mixed row."""
    outputs, steps = [], mixtures.turn.shape[2]
    for fold, columns in bag:
        assert isinstance(fold.terms, Trees) and fold.background is not None
        tables = fold.X[mixtures.rows], fold.background, mixtures.turn[..., columns]
        sums = predict_steps(fold.terms, *tables, steps, task.cores)[mixtures.at]
        outputs.append(expit(sums) if task.is_classes else sums)
    return np.mean(outputs, axis=0).astype(np.float32)


def affordable_rows(sample: Callable[[int], Any], budget: float) -> int:
    started = time.perf_counter()
    sample(TIMED_ROWS)
    count = TIMED_ROWS * SAMPLING_SHARE * budget / (time.perf_counter() - started)
    return int(np.clip(count, FEWEST_SAMPLED_ROWS, SAMPLED_ROWS))
