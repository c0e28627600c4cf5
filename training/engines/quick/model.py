"""A fitted model: a weighted sum of linear and tree parts, each of which is explained exactly."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import lightgbm
import numpy as np
import xgboost

from rashomon_lab.training.engines.candidate import Candidate
from rashomon_lab.training.explain.attribution import Attribution, Explainer, no_pairs, weighted_sum
from rashomon_lab.training.explain.exact import explain_linear, explain_pairs
from rashomon_lab.training.explain.methods import Effort, by_permutation, explainers_for

TREE_METHODS = ("path_dependent", "saabas")


@dataclass(frozen=True)
class LinearPart:
    coefficients: np.ndarray
    means: np.ndarray
    """Subtracted from each feature, so that a missing value counts as its mean."""

    def centred(self, X: np.ndarray) -> np.ndarray:
        return np.nan_to_num(X - self.means, copy=False)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.centred(X) @ self.coefficients

    def explain(
        self, method: str, effort: Effort, X: np.ndarray, background: np.ndarray
    ) -> Attribution:
        """It has no paths, so every method for trees gives it the same values."""
        return explain_linear(self.coefficients, 0.0, self.centred(X), self.centred(background))


@dataclass(frozen=True)
class TreePart:
    trees: Any
    """A booster of LightGBM or XGBoost, or a forest of scikit-learn."""
    explained: dict[str, tuple[np.ndarray, np.ndarray, Attribution]] = field(default_factory=dict)
    """The latest rows, background and values of each method, since a blend shares its parts."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        if isinstance(self.trees, lightgbm.Booster):
            return np.asarray(self.trees.predict(X, raw_score=True, num_threads=1))
        if isinstance(self.trees, xgboost.Booster):
            return self.trees.inplace_predict(X, predict_type="margin").astype(np.float64)
        return self.trees.predict(X)

    def explain(
        self, method: str, effort: Effort, X: np.ndarray, background: np.ndarray
    ) -> Attribution:
        known = self.explained.get(method)
        if not (known and known[0] is X and known[1] is background):
            explainer = explainers_for(self.trees, self.predict, effort, checks=False)[method]
            self.explained[method] = (X, background, explainer(X, background))
        return self.explained[method][2]


@dataclass(frozen=True)
class Model:
    intercept: float
    parts: tuple[tuple[float, LinearPart | TreePart], ...]
    rounds: int = 0
    """Of boosting."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.intercept + np.sum([w * part.predict(X) for w, part in self.parts], axis=0)

    def explain(
        self, method: str, effort: Effort, X: np.ndarray, background: np.ndarray
    ) -> Attribution:
        total = weighted_sum(
            (w, part.explain(method, effort, X, background)) for w, part in self.parts
        )
        return replace(total, base_value=total.base_value + self.intercept)

    def pairs(self, cores: int, X: np.ndarray, background: np.ndarray) -> np.ndarray:
        trees = ((w, part.trees) for w, part in self.parts if isinstance(part, TreePart))
        each = (w * explain_pairs(model, X, background, cores) for w, model in trees)
        return sum(each, no_pairs(X, background))


def mean_of(models: Sequence[Model]) -> Model:
    parts = tuple((w / len(models), part) for model in models for w, part in model.parts)
    return Model(float(np.mean([model.intercept for model in models])), parts)


def as_candidate(
    name: str, family: str, model: Model, effort: Effort, pool: Executor | None
) -> Candidate:
    """With a pool, its threads share out the rows to predict. scikit-learn stays on this one."""
    trees = [part.trees for _, part in model.parts if isinstance(part, TreePart)]
    is_boosted = all(isinstance(each, lightgbm.Booster | xgboost.Booster) for each in trees)
    each_of = pool.map if pool and is_boosted else map

    def predict(X: np.ndarray) -> np.ndarray:
        pieces = np.array_split(X, 2 * min(len(X) // 4000 + 1, 8) if len(X) > 1000 else 1)
        return np.concatenate(list(each_of(model.predict, pieces)))

    methods = ("interventional", *(TREE_METHODS if trees else ()))
    explainers: dict[str, Explainer] = {
        each: partial(model.explain, each, effort) for each in methods
    }
    explainers["permutation"] = partial(by_permutation, predict, effort)
    return Candidate(name, family, predict, explainers, partial(model.pairs, effort.cores))
