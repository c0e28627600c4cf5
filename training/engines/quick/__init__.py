"""Cheap models that differ in library, loss, depth and rows, and are all explained exactly."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from rashomon_lab.training.engines.candidate import Candidate, Failure, Task
from rashomon_lab.training.engines.quick.fitting import find_rounds, fit_first, fit_variation
from rashomon_lab.training.engines.quick.model import as_candidate
from rashomon_lab.training.engines.quick.recipes import RECIPES, Recipe, recipe_named
from rashomon_lab.training.engines.quick.rounds import Search
from rashomon_lab.training.options import TrainingOptions

LIBRARIES = ("lightgbm", "xgboost", "scikit-learn")
SETTINGS = ("max_models",)
CATALOGUE = 4


def check(options: TrainingOptions) -> None:
    """Everything that this engine needs installs with the package."""


@contextmanager
def search(task: Task) -> Iterator[list[Candidate | Failure]]:
    with ThreadPoolExecutor(task.cores) as pool:
        found = Search(task, pool).run()
        yield [
            each
            if isinstance(each, Failure)
            else as_candidate(each.name, each.family, each.model, task.effort, pool)
            for each in found
        ]


def refit(name: str, task: Task, without: Collection[int] = ()) -> Candidate:
    """The single model of that name in a search of `task`, fitted without the columns `without`.

    It still takes rows of all columns, and ignores those. With none, it is the search's own model.
    """

    def reduced(recipe: Recipe) -> Recipe:
        return replace(recipe, without=(*recipe.without, *without))

    recipe = reduced(recipe_named(name, task))
    rounds = find_rounds(reduced(RECIPES[recipe.parent]) if recipe.parent else recipe, task)
    model = (fit_variation if recipe.parent else fit_first)(recipe, task, rounds)
    return as_candidate(name, recipe.family, model, task.effort, None)


def sees_all_columns(name: str, task: Task) -> bool:
    """Whether this single model could let any column stand in for another."""
    recipe = recipe_named(name, task)
    return not (recipe.without or recipe.is_of_changes)


def fits_in_a_thread(name: str, task: Task) -> bool:
    """scikit-learn rewrites the process's warning filters, so its forests stay on the main one."""
    return not recipe_named(name, task).is_forest
