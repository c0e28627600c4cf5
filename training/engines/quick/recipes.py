"""The recipes of the first round, and the variations of them that the second round tries."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import numpy as np

from rashomon_lab.training.engines.candidate import Task

Loss = Literal["matched", "squared", "huber"]
"""`matched` is the absolute error where the study's metric is MAE, and else the squared error."""


@dataclass(frozen=True)
class Recipe:
    name: str
    trees: str | None = None
    """The family of its trees, if it has any."""
    choices: Mapping[str, Any] = field(default_factory=dict)
    """For the trees' library."""
    shrinkage: float | None = None
    """The ridge penalty of its linear model, if it has one. Trees then learn what that leaves."""
    loss: Loss = "matched"
    half_life: float = 2.0
    """The share of the training rows over which, looking back, a row's weight halves."""
    is_seasonal: bool = False
    """Whether it starts from the same change a season earlier, which trees could not extend."""
    is_of_changes: bool = False
    """Whether it ignores past levels, so that it cannot expect a growing series to fall back."""
    parent: str | None = None
    """The recipe that it is a variation of. It then skips some blocks of rows."""
    without: tuple[int, ...] = ()
    """Columns that it may not use."""
    penalised: tuple[int, ...] = ()
    """Columns that it uses only where others will not do."""

    @property
    def family(self) -> str:
        if self.trees and self.shrinkage is not None:
            return "Hybrid"
        return self.trees or "Linear"

    @property
    def is_forest(self) -> bool:
        return self.trees in ("RandomForest", "ExtraTrees")

    def random(self, seed: int) -> np.random.Generator:
        return np.random.default_rng([seed, zlib.crc32(self.name.encode())])


# Any first few hold several families, for `max_models`.
RECIPES = {
    recipe.name: recipe
    for recipe in (
        Recipe("lightgbm", "LightGBM", {"num_leaves": 24, "feature_fraction": 0.7}),
        Recipe("linear", shrinkage=0.001),
        Recipe(
            "xgboost",
            "XGBoost",
            {"max_depth": 4, "colsample_bynode": 0.6},
            loss="huber",
            half_life=0.6,
        ),
        Recipe("extra_trees", "ExtraTrees", {"max_features": 0.6}),
        Recipe("hybrid", "LightGBM", {"num_leaves": 16, "feature_fraction": 0.7}, 0.001),
        Recipe(
            "lightgbm_seasonal",
            "LightGBM",
            {"num_leaves": 16, "feature_fraction": 0.7},
            is_seasonal=True,
        ),
        Recipe(
            "lightgbm_smooth",
            "LightGBM",
            {"num_leaves": 16, "extra_trees": True, "learning_rate": 0.15},
            loss="huber",
        ),
        Recipe(
            "lightgbm_changes",
            "LightGBM",
            {"num_leaves": 16, "feature_fraction": 0.7},
            is_of_changes=True,
        ),
        Recipe("random_forest", "RandomForest", {"max_features": 0.3}),
        Recipe("linear_recent", shrinkage=0.02, half_life=0.12),
        Recipe("hybrid_recent", "LightGBM", {"num_leaves": 8}, 0.02, "huber", 0.12),
        Recipe(
            "lightgbm_recent",
            "LightGBM",
            {"num_leaves": 31, "feature_fraction_bynode": 0.4},
            half_life=0.3,
        ),
    )
}
CHANGES = ("resampled", "penalising", "reshaped", "without", "other_loss")
OF_A_FEATURE = ("penalising", "without")
VARIATION = re.compile(rf"({'|'.join(RECIPES)})_v\d+_({'|'.join(CHANGES)})(?:_(.*))?", re.DOTALL)


def variation_name(parent: str, number: int, change: str, feature: str) -> str:
    return f"{parent}_v{number}_{change}" + f"_{feature}" * (change in OF_A_FEATURE)


def recipe_named(name: str, task: Task) -> Recipe:
    """A variation follows from its name and the task's seed, so that it can be fitted again."""
    if name in RECIPES:
        return RECIPES[name]
    if not (parts := VARIATION.fullmatch(name)):
        raise KeyError(f'The engine quick has no recipe "{name}".')
    parent, change, feature = parts.groups()
    recipe = replace(RECIPES[parent], name=name, parent=parent)
    is_up = bool(recipe.random(task.seed).integers(2))
    if change == "without":
        return replace(recipe, without=(task.features.index(feature),))
    if change == "penalising":
        return replace(recipe, penalised=(task.features.index(feature),))
    if change == "other_loss":
        others = [each for each in get_args(Loss) if each != recipe.loss]
        return replace(recipe, loss=others[is_up], half_life=recipe.half_life * (0.25, 2)[is_up])
    return _reshaped(recipe, is_up) if change == "reshaped" else recipe


def _reshaped(recipe: Recipe, is_larger: bool) -> Recipe:
    """Deeper or shallower trees, and a linear model that is held back less or more."""
    choices = dict(recipe.choices)
    if "num_leaves" in choices:
        choices["num_leaves"] = round(choices["num_leaves"] * (2 if is_larger else 0.5))
    if "max_depth" in choices:
        choices["max_depth"] += 2 if is_larger else -1
    if recipe.is_forest:
        choices["min_samples_leaf"] = 3 if is_larger else 15
    shrinkage = recipe.shrinkage and recipe.shrinkage * (0.1 if is_larger else 10)
    return replace(recipe, choices=choices, shrinkage=shrinkage)
