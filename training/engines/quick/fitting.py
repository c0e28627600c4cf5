"""Which training rows a recipe learns from, and which it is checked on."""

from dataclasses import dataclass

import numpy as np

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick.learners import fit_regressor
from rashomon_lab.training.engines.quick.logistic import fit_classifier
from rashomon_lab.training.engines.quick.model import Model, mean_of
from rashomon_lab.training.engines.quick.recipes import Recipe

TRIAL_ROWS = 30_000
FURTHER_ROUNDS = 1.15
"""More rows bear more rounds than the trial found."""
BLOCKS, BLOCKS_CHECKED, BLOCKS_SKIPPED = 60, 8, 6
"""The head in blocks of time. All variations are checked on the same, and each skips its own."""


@dataclass(frozen=True)
class Fitted:
    recipe: Recipe
    model: Model
    trial: Model
    """The same recipe, without the rows that it is checked on."""


def fit_recipe(recipe: Recipe, task: Task, rows: np.ndarray, rounds: int | None) -> Model:
    return (fit_classifier if task.is_classes else fit_regressor)(recipe, task, rows, rounds)


def fit_first(recipe: Recipe, task: Task) -> Fitted:
    """Stops early on the tail, and then learns from all training rows."""
    trial = fit_trial(recipe, task)
    rounds = round(FURTHER_ROUNDS * trial.rounds)
    return Fitted(recipe, fit_recipe(recipe, task, np.arange(len(task.y)), rounds), trial)


def fit_trial(recipe: Recipe, task: Task) -> Model:
    return fit_recipe(recipe, task, spread_sample(task.head_end, TRIAL_ROWS), None)


def fit_variation(recipe: Recipe, task: Task, parent_rounds: int) -> Fitted:
    """Learns from some blocks of the head, and from all later rows."""
    skipped = recipe.random(task.seed).permutation(_blocks(task)[BLOCKS_CHECKED:])[:BLOCKS_SKIPPED]
    left_out = np.concatenate([checked_rows(task), _rows_of(skipped, task)])
    rows = np.delete(np.arange(len(task.y)), left_out)
    model = fit_recipe(recipe, task, rows, parent_rounds)
    return Fitted(recipe, model, model)


def blend(recipe: Recipe, parts: list[Fitted]) -> Fitted:
    return Fitted(recipe, mean_of([p.model for p in parts]), mean_of([p.trial for p in parts]))


def checked_rows(task: Task) -> np.ndarray:
    """Those that no variation learns from: at least one, however short the head."""
    rows = _rows_of(_blocks(task)[:BLOCKS_CHECKED], task)
    return rows if len(rows) else np.arange(1)


def _blocks(task: Task) -> np.ndarray:
    return np.random.default_rng(task.seed).permutation(BLOCKS)


def _rows_of(blocks: np.ndarray, task: Task) -> np.ndarray:
    return np.flatnonzero(np.isin(np.arange(task.head_end) * BLOCKS // task.head_end, blocks))
