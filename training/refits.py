"""The search for a counter-example: the best recipe, refitted without one variable at a time."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd

from rashomon_lab.ingest import names
from rashomon_lab.ingest.design.window import Baseline, Window
from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.assessment import Assessment
from rashomon_lab.training.baseline import with_baseline, without_baseline
from rashomon_lab.training.engines import quick
from rashomon_lab.training.engines.candidate import Candidate, Failure, Task, attempt
from rashomon_lab.training.engines.quick import blends
from rashomon_lab.training.scores import near_best

DEFAULT_REFITS = 8
LEADERS = 3
CREDIT_ROWS = 200
"""Enough to see which variable takes over."""
STAND_IN_MODELS = 9
REFERENCE = ""


def add_refits(assessment: Assessment, task: Task, of_quick: dict[str, Candidate]) -> None:
    """`of_quick` holds the fit's own models of that engine, by recipe. With none, it searches."""
    window = assessment.window
    count = DEFAULT_REFITS if task.options.refits is None else task.options.refits
    if not count or not (best := _best(assessment, task, of_quick)):
        return
    recipe, reference = best
    part = spread_sample(len(window.explained), CREDIT_ROWS)

    def record(model: Candidate | Failure, variable: str) -> str:
        name = names.unique([*assessment.models, f"{recipe} without {variable or 'nothing'}"])[-1]
        model = replace(model, name=name)
        assessment.predict(model, variable)
        if isinstance(model, Candidate) and name in assessment.test:
            assessment.explain(model, "interventional", part)
        return name

    def refit(variable: str) -> Candidate | Failure:
        without = [n for n, each in enumerate(window.variables) if each == variable]
        # The latest reading is a use of the target's past, like any other.
        baseline = window.baseline
        if baseline.column in without:
            baseline = Baseline(None, float(task.y.mean()))
        model = attempt(quick.refit, recipe, without_baseline(task, baseline), without)
        if isinstance(model, Exception):
            return Failure(recipe, reference.family, model)
        return with_baseline(model, baseline)

    if explained := assessment.attributions.get((record(reference, REFERENCE), "interventional")):
        variables = _variables_to_try(window, explained[1].values)[:count]
        with ThreadPoolExecutor(task.cores) as pool:
            each = pool.map if quick.fits_in_a_thread(recipe, task) else map
            for variable, model in zip(variables, list(each(refit, variables)), strict=True):
                record(model, variable)


def _best(
    assessment: Assessment, task: Task, of_quick: dict[str, Candidate]
) -> tuple[str, Candidate] | None:
    """The name and the model of the single recipe that does best on validation rows.

    One that is barred from some columns could miss a stand-in, and make a variable seem needed.
    """
    window, scored = assessment.window, assessment
    recipes = {
        model.name: recipe for recipe, model in of_quick.items() if model.family != blends.FAMILY
    }
    if not of_quick:
        options = task.options.model_copy(update={"max_models": STAND_IN_MODELS})
        remainder = without_baseline(replace(task, options=options), window.baseline)
        scored = Assessment(window)
        with quick.search(remainder) as found:
            for model in found:
                scored.predict(with_baseline(model, window.baseline))
        recipes = {name: name for name in scored.validation}
    forecasts = {
        name: each
        for name, each in scored.validation.items()
        if name in recipes and quick.sees_all_columns(recipes[name], task)
    }
    if not (names_of_best := near_best(window.val, forecasts, 0, task.trained_for)):
        return None
    recipe = recipes[min(names_of_best)]
    if of_quick:
        return recipe, of_quick[recipe]
    model = with_baseline(quick.refit(recipe, remainder), window.baseline)
    assert isinstance(model, Candidate)
    return recipe, model


def _variables_to_try(window: Window, values: np.ndarray) -> list[str]:
    """The leaders, then those known in advance, then the rest. An unused one needs no try."""
    by_variable = pd.DataFrame(values.T).groupby(np.array(window.variables)).sum()
    importance = by_variable.abs().mean(axis=1).sort_values(ascending=False, kind="stable")
    used = list(importance.index[importance > 0])
    return used[:LEADERS] + sorted(used[LEADERS:], key=lambda name: name not in window.known)
