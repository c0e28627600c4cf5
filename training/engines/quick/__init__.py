"""Cheap models that differ in library, loss, depth and rows, and are all explained exactly."""

from collections.abc import Collection, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from rashomon_lab.training.engines.candidate import Candidate, Failure, Task
from rashomon_lab.training.engines.quick.fitting import (
    Fitted,
    blend,
    fit_first,
    fit_trial,
    fit_variation,
)
from rashomon_lab.training.engines.quick.model import as_candidate
from rashomon_lab.training.engines.quick.recipes import RECIPES, Recipe, recipe_named
from rashomon_lab.training.engines.quick.rounds import Search
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("lightgbm", "xgboost", "scikit-learn")
SETTINGS = ("max_models",)
CATALOGUE = 2


def check(options: TrainingOptions) -> None:
    """Everything that this engine needs installs with the package."""


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    with ThreadPoolExecutor(task.cores) as pool:
        found = Search(task, pool).run()
        yield [
            each if isinstance(each, Failure) else _candidate(each, task, pool) for each in found
        ]


def refit(name: str, task: Task, without: Collection[int] = ()) -> Candidate:
    """The model of that name in a search of `task`, fitted without the columns `without`.

    It still takes rows of all columns, and ignores those. With none, it is the search's own model.
    """

    def reduced(recipe: Recipe) -> Recipe:
        return replace(recipe, without=(*recipe.without, *without))

    recipe = reduced(recipe_named(name, task))
    if recipe.blend:
        fitted = blend(recipe, [fit_first(reduced(RECIPES[each]), task) for each in recipe.blend])
    elif recipe.parent:
        fitted = fit_variation(
            recipe, task, fit_trial(reduced(RECIPES[recipe.parent]), task).rounds
        )
    else:
        fitted = fit_first(recipe, task)
    return _candidate(fitted, task, None)


def fits_in_a_thread(name: str, task: Task) -> bool:
    """scikit-learn rewrites the process's warning filters, so its forests stay on the main one."""
    recipe = recipe_named(name, task)
    return not any(each.is_forest for each in (recipe, *map(RECIPES.__getitem__, recipe.blend)))


def _candidate(fitted: Fitted, task: Task, pool: Executor | None) -> Candidate:
    recipe = fitted.recipe
    threads = None if recipe.is_forest else pool  # scikit-learn stays on the calling thread.
    return as_candidate(recipe.name, recipe.family, fitted.model, task.effort, threads)
