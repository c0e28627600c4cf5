"""Which training rows a recipe learns from, and in how many rounds."""

from dataclasses import replace

import numpy as np

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Task
from rashomon_lab.training.engines.quick.learners import fit_regressor
from rashomon_lab.training.engines.quick.logistic import fit_classifier
from rashomon_lab.training.engines.quick.model import LinearPart, Model
from rashomon_lab.training.engines.quick.recipes import Recipe

TRIAL_ROWS = 30_000
FURTHER_ROUNDS = 1.15
"""More rows bear more rounds than the trial found."""
BLOCKS, BLOCKS_SKIPPED = 60, 8
"""The head in blocks of time, of which each variation skips its own."""
FEWEST_SEASONAL_ROWS = 40


def suits(recipe: Recipe, task: Task) -> bool:
    """Whether the task has the columns that set the recipe apart."""
    if recipe.is_seasonal:
        return _seasonal_column(task) is not None
    return bool(task.past_levels) or not recipe.is_of_changes


def fit_first(recipe: Recipe, task: Task, rounds: int) -> Model:
    return _fit(recipe, task, np.arange(len(task.y)), rounds)


def find_rounds(recipe: Recipe, task: Task) -> int:
    """By stopping early on the tail. 0 for a recipe that does not boost."""
    if recipe.is_forest or not recipe.trees:
        return 0
    trial = _fit(recipe, task, spread_sample(task.head_end, TRIAL_ROWS), None)
    return round(FURTHER_ROUNDS * trial.rounds)


def fit_variation(recipe: Recipe, task: Task, rounds: int) -> Model:
    """Learns from most blocks of the head, and from all later rows."""
    skipped = recipe.random(task.seed).permutation(BLOCKS)[:BLOCKS_SKIPPED]
    blocks = np.arange(task.head_end) * BLOCKS // task.head_end
    rows = np.delete(np.arange(len(task.y)), np.flatnonzero(np.isin(blocks, skipped)))
    return _fit(recipe, task, rows, rounds)


def _seasonal_column(task: Task) -> int | None:
    """The seasonal change that forecasts the tail best, of those that enough earlier rows have."""
    (head, _), (X, y) = task.head, task.tail
    errors = {
        column: np.abs(y - np.nan_to_num(X[:, column])).mean()
        for column in task.seasonal_changes
        if np.isfinite(head[:, column]).sum() >= FEWEST_SEASONAL_ROWS
    }
    return min(errors, key=errors.__getitem__, default=None)


def _fit(recipe: Recipe, task: Task, rows: np.ndarray, rounds: int | None) -> Model:
    if task.is_classes:
        return fit_classifier(recipe, task, rows, rounds)
    if recipe.is_of_changes:
        recipe = replace(recipe, without=(*recipe.without, *task.past_levels))
    column = _seasonal_column(task) if recipe.is_seasonal else None
    if column is None or column in recipe.without:
        return fit_regressor(recipe, task, rows, rounds)
    columns = np.arange(task.X.shape[1])
    repeat = LinearPart(1.0 * (columns == column), np.zeros(len(columns)))
    rest = replace(task, y=task.y - np.nan_to_num(task.X[:, column]))
    model = fit_regressor(recipe, rest, rows[np.isfinite(task.X[rows, column])], rounds)
    return replace(model, parts=(*model.parts, (1.0, repeat)))
