"""Predicting and explaining with AutoGluon's bags, weighted ensembles and stackers."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rashomon_lab.training.engines.autogluon_stacks import Bag, affordable_rows, bag_outputs
from rashomon_lab.training.engines.candidate import Candidate, Task
from rashomon_lab.training.explain.attribution import (
    Attribution,
    Explainer,
    NotApplicable,
    no_pairs,
    weighted_sum,
)
from rashomon_lab.training.explain.convert.numbers import log_odds
from rashomon_lab.training.explain.exact import explain_pairs, restate, widened
from rashomon_lab.training.explain.methods import (
    SAMPLED_ROWS,
    along_paths,
    by_permutation,
)
from rashomon_lab.training.explain.outputs import output_of
from rashomon_lab.training.explain.sampling import Mixtures, sample_together

TREES = {
    "LGBModel": "LightGBM",
    "XGBoostModel": "XGBoost",
    "CatBoostModel": "CatBoost",
    "RFModel": "RandomForest",
    "XTModel": "ExtraTrees",
}
"""The families whose preprocessing changes each column on its own, by AutoGluon's class."""
BOOSTERS = ("LightGBM", "XGBoost", "CatBoost")
"""Those of them whose classifiers are sums in log-odds."""


def as_frame(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X).add_prefix("f")


def _digest(X: np.ndarray) -> bytes:
    return hashlib.sha256(X.tobytes()).digest()


def _in_our_columns(result: Attribution, columns: list[int], width: int) -> Attribution:
    values = np.zeros((len(result.values), width))
    values[:, columns] = result.values
    return replace(result, values=values)


@dataclass
class Models:
    """The models of one fit. They share predictions and explanations of the parts they share."""

    predictor: Any
    task: Task
    budget: float
    loaded: dict[str, Any] = field(default_factory=dict)
    predicted: list[tuple[np.ndarray, dict[str, np.ndarray]]] = field(default_factory=list)
    explained: dict[tuple[str, str, bytes], Attribution] = field(default_factory=dict)
    """By model, method and the digest of the rows."""
    bases: dict[tuple[str, bytes], Bag] = field(default_factory=dict)
    """The bags that feed a stacker, by name and the digest of the rows."""

    def candidates(self) -> list[Candidate]:
        names = self.predictor.model_names(can_infer=True)
        if names:
            self.predictor.persist(names, max_memory=None)
        self.loaded = {name: self.predictor._trainer.load_model(name) for name in names}
        return [
            Candidate(
                name,
                self._family(name),
                partial(self.predict, name),
                self._explainers(name),
                partial(self._pairs, name) if self._is_trees(name) else None,
            )
            for name in names
        ]

    def predict(self, name: str, X: np.ndarray) -> np.ndarray:
        known = next((by_name for rows, by_name in self.predicted if rows is X), None)
        if known is None:
            known = {}
            self.predicted = [(X, known), *self.predicted[:1]]
        return self._predict_all([name], X, known)[:, 0]

    def _predict_all(self, names: list[str], X: np.ndarray, known: dict[str, Any]) -> np.ndarray:
        if self.task.is_classes and self._is_trees(names[0]):
            return np.column_stack([self._margins(name, X) for name in names])
        if missing := [name for name in names if name not in known]:
            frame = self.predictor.transform_features(as_frame(X))
            known |= self.predictor._trainer.get_model_pred_proba_dict(frame, missing, dict(known))
        outputs = np.column_stack([known[name] for name in names])
        return log_odds(outputs) if self.task.is_classes else outputs

    def _margins(self, name: str, X: np.ndarray) -> np.ndarray:
        """A bag's folds are averaged in log-odds, where that is exact, and not in probability."""
        margins = []
        for child in self._children(name):
            rows = self._as_seen(child, X, X[:0])[0]
            margins.append(output_of(child.model, True, rows[:SAMPLED_ROWS])(rows))
        return np.mean(margins, axis=0)

    def _explainers(self, name: str) -> dict[str, Explainer]:
        def fresh(X: np.ndarray) -> np.ndarray:  # shap writes new rows into the same array.
            return self._predict_all([name], X, {})[:, 0]

        explainers: dict[str, Explainer] = {
            "permutation": partial(by_permutation, fresh, self.task.effort)
        }
        if not self._is_trees(name):
            return explainers | {"interventional": partial(self._sample, name)}
        methods = ("interventional", "path_dependent", "saabas")
        return explainers | {method: partial(self._from_trees, name, method) for method in methods}

    def _weights(self, name: str) -> dict[str, float]:
        """Of a weighted ensemble's parts. Empty for any other model."""
        weights: dict[str, float] = getattr(self.loaded[name], "_get_model_weights", dict)()
        return {part: weight for part, weight in weights.items() if weight}

    def _children(self, name: str) -> list[Any]:
        model = self.loaded[name]
        return (
            list(map(model.load_child, model.models)) if hasattr(model, "load_child") else [model]
        )

    def _family(self, name: str) -> str:
        # An ensemble of one part predicts what that part does, and is marked as its copy.
        if self._weights(name):
            return "WeightedEnsemble"
        if getattr(self.loaded[name], "base_model_names", None):
            return "Stacker"
        kind = type(self._children(name)[0]).__name__
        return TREES.get(kind, kind.removesuffix("Model"))

    def _is_trees(self, name: str) -> bool:
        """Whether what is explained of the model is a sum of trees."""
        if self.task.is_classes:
            return self._family(name) in BOOSTERS
        if parts := self._weights(name):
            return all(map(self._is_trees, parts))
        return self._family(name) in TREES.values()

    def _from_trees(
        self, name: str, method: str, X: np.ndarray, background: np.ndarray
    ) -> Attribution:
        key = (name, method, _digest(X))
        if key not in self.explained:
            if weights := self._weights(name):
                parts = [
                    (w, self._from_trees(part, method, X, background))
                    for part, w in weights.items()
                ]
            else:
                folds = self._folds(name, method, X, background)
                parts = [(1 / len(folds), each) for each in folds]
            total = weighted_sum(parts)
            # AutoGluon averages its parts' predictions in float32.
            terms = total.float32_terms + len(parts)
            self.explained[key] = replace(total, float32_terms=terms)
        return self.explained[key]

    def _pairs(self, name: str, X: np.ndarray, background: np.ndarray) -> np.ndarray:
        total = no_pairs(X, background)
        if weights := self._weights(name):
            return sum((w * self._pairs(part, X, background) for part, w in weights.items()), total)
        children = self._children(name)
        for child in children:
            rows, behind, columns = self._as_seen(child, X, background)
            cells = np.ix_(np.arange(len(X)), np.array(columns), np.array(columns))
            total[cells] += explain_pairs(child.model, rows, behind, self.task.cores)
        return total / len(children)

    def _as_seen(
        self, child: Any, X: np.ndarray, background: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, list[int]]:
        """Both tables as the child reads them, and which of our columns those are."""
        seen = child.preprocess(
            self.predictor.transform_features(as_frame(np.vstack([X, background])))
        )
        if hasattr(seen, "toarray"):  # XGBoost takes a sparse table's zeros for missing.
            seen = seen.toarray()
            seen[seen == 0] = np.nan
        rows, behind = np.split(np.asarray(seen), [len(X)])
        columns = [int(feature[1:]) for feature in child._features_internal]
        if rows.shape[1] != len(columns):
            raise NotApplicable("AutoGluon gave this model columns of its own")
        return rows, behind, columns

    def _restated(self, name: str, X: np.ndarray, background: np.ndarray) -> Bag:
        """Converting trees is slow, so a bag that stackers will ask for is kept."""
        if (key := (name, _digest(X))) in self.bases:
            return self.bases[key]
        folds = []
        for child in self._children(name):
            rows, behind, columns = self._as_seen(child, X, background)
            folds.append((restate(child.model, widened(rows), widened(behind)), columns))
        if name in self._walked_bases():
            self.bases = {k: v for k, v in self.bases.items() if k[1] == key[1]} | {key: folds}
        return folds

    def _walked_bases(self) -> set[str]:
        """CatBoost's own predictions are as fast as a walk of its trees."""
        return {
            base
            for name, model in self.loaded.items()
            if self._family(name) == "Stacker"
            for base in model.base_model_names
            if self._is_trees(base) and self._family(base) != "CatBoost"
        }

    def _folds(
        self, name: str, method: str, X: np.ndarray, background: np.ndarray
    ) -> list[Attribution]:
        cores, found = self.task.cores, []
        if method == "interventional":
            found = [(f.values(cores), cols) for f, cols in self._restated(name, X, background)]
        else:
            for child in self._children(name):
                rows, _, columns = self._as_seen(child, X, background)
                saabas = method == "saabas"
                found.append(
                    (along_paths(child.model, rows, None, saabas=saabas, cores=cores), columns)
                )
        return [_in_our_columns(each, columns, X.shape[1]) for each, columns in found]

    def _sample(self, name: str, X: np.ndarray, background: np.ndarray) -> Attribution:
        """All that need sampling are sampled at once, on the same predictions of their bases."""
        rows = _digest(X)
        if (name, "interventional", rows) not in self.explained:
            names = [each for each in self.loaded if not self._is_trees(each)]
            bags = {}
            for base in self._walked_bases():
                with suppress(NotApplicable):
                    bags[base] = self._restated(base, X, background)

            def shortcut(mixtures: Mixtures) -> np.ndarray:
                known = {base: bag_outputs(bag, mixtures, self.task) for base, bag in bags.items()}
                return self._predict_all(names, mixtures.table, known)

            sample = partial(
                sample_together,
                lambda table: self._predict_all(names, table, {}),
                X,
                background,
                seed=self.task.seed,
                shortcut=shortcut,
            )
            results = sample(self.task.options.sampled_rows or affordable_rows(sample, self.budget))
            self.explained |= {
                (n, "interventional", rows): r for n, r in zip(names, results, strict=True)
            }
        return self.explained[name, "interventional", rows]
