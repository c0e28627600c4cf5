"""The search: fixed recipes first, and then other near-best models that differ the most."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, wait
from dataclasses import dataclass, field
from itertools import count, islice
from math import ceil

import numpy as np
from scipy.special import expit

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Failure, Task, attempt
from rashomon_lab.training.engines.quick.fitting import (
    Fitted,
    blend,
    checked_rows,
    fit_first,
    fit_variation,
)
from rashomon_lab.training.engines.quick.recipes import (
    CHANGES,
    RECIPES,
    Recipe,
    recipe_named,
    variation_name,
)

DEFAULT_MODELS = 22
FIRST_ROUND_SHARE = 2 / 3
PARENTS = 5
NEAR_BEST = 0.05
NEAR_COPY = 0.05
"""Predictions that differ by less than this share of the best model's error are one model's."""
NEAR_BEST_OF_CLASSES, NEAR_COPY_OF_CLASSES = 0.02, 0.03
"""Their usual ε is 0.02, and the distance between members grows as the root of ε."""
TRIES_A_SLOT, BATCHES = 1.3, 3
LEADING_FEATURES = 5
COMPARED_ROWS, PROBED_ROWS = 2000, 200


@dataclass(frozen=True)
class Entry:
    fitted: Fitted
    error: float
    """By the study's metric: on the tail, or for a variation on the checked rows."""
    predictions: np.ndarray
    """For classes, probabilities."""
    miss: float
    """The size of its errors, in the units of those predictions."""


@dataclass
class Search:
    """No number depends on the cores: each model has one thread, and batches have fixed sizes."""

    task: Task
    pool: Executor
    kept: list[Entry] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    least_distance: float = 0.0

    def run(self) -> list[Fitted | Failure]:
        wanted = self.task.options.max_models or DEFAULT_MODELS
        first = self._first_round(list(RECIPES.values())[: ceil(FIRST_ROUND_SHARE * wanted)])
        if first:
            self._second_round(first, wanted - len(self.failures))
        return [*(each.fitted for each in self.kept), *self.failures]

    def _first_round(self, recipes: list[Recipe]) -> list[Entry]:
        outcomes = self._fit_all(
            [r for r in recipes if not r.blend], lambda r: fit_first(r, self.task)
        )
        self.failures = [each for each in outcomes if isinstance(each, Failure)]
        fitted = {each.recipe.name: each for each in outcomes if isinstance(each, Fitted)}
        for recipe in recipes:
            if recipe.blend and set(recipe.blend) <= set(fitted):
                fitted[recipe.name] = blend(recipe, [fitted[name] for name in recipe.blend])
        entries = [self._entry(each) for each in fitted.values()]
        share = NEAR_COPY_OF_CLASSES if self.task.is_classes else NEAR_COPY
        self.least_distance = share * min((each.miss for each in entries), default=0.0)
        # Linear models come first. They are the same under every seed, and so count once, where a
        # near copy that took their place would count once for each seed.
        for entry in sorted(entries, key=lambda each: each.fitted.recipe.family != "Linear"):
            if self._distance(entry) > self.least_distance:
                self.kept.append(entry)
        return entries

    def _second_round(self, first: list[Entry], wanted: int) -> None:
        slots = wanted - len(self.kept)
        if slots <= 0:
            return
        parents = {each.recipe.name: each for each in _parents(first)}
        variations = self._variations(list(parents.values()))
        most_a_parent = ceil(slots / min(PARENTS - 1, len(parents)))

        def fit(recipe: Recipe) -> Fitted:
            return fit_variation(recipe, self.task, parents[str(recipe.parent)].trial.rounds)

        limit, slack = np.inf, NEAR_BEST_OF_CLASSES if self.task.is_classes else NEAR_BEST
        children: Counter[str | None] = Counter()
        for _ in range(BATCHES):
            open_to = (each for each in variations if children[each.parent] < most_a_parent)
            if len(self.kept) >= wanted:
                return
            batch = list(islice(open_to, ceil(TRIES_A_SLOT * (wanted - len(self.kept)))))
            tried = [
                self._entry(each) for each in self._fit_all(batch, fit) if isinstance(each, Fitted)
            ]
            limit = min([limit, *((1 + slack) * each.error for each in tried)])
            while len(self.kept) < wanted:
                allowed = [e for e in tried if children[e.fitted.recipe.parent] < most_a_parent]
                if not (entry := self._most_different(allowed, limit)):
                    break
                self.kept.append(entry)
                children[entry.fitted.recipe.parent] += 1

    def _most_different(self, entries: list[Entry], limit: float) -> Entry | None:
        """Of those whose error is within `limit`; failing that, the best that is no near copy."""
        distinct = [(e, gap) for e in entries if (gap := self._distance(e)) > self.least_distance]
        if near_best := [pair for pair in distinct if pair[0].error <= limit]:
            return max(near_best, key=lambda pair: pair[1])[0]
        return min((entry for entry, _ in distinct), key=lambda each: each.error, default=None)

    def _variations(self, parents: list[Fitted]) -> Iterator[Recipe]:
        """Without end. Parents and changes take turns, from a start that follows the seed."""
        random = np.random.default_rng(self.task.seed)
        leading, start = self._leading_features(parents[0]), random.integers(len(CHANGES))
        for number in count():
            parent = parents[number % len(parents)].recipe
            change = CHANGES[(start + number + number // len(parents)) % len(CHANGES)]
            if parent.is_forest:  # It has one loss, and no way to penalise a feature.
                change = {"penalising": "without", "other_loss": "reshaped"}.get(change, change)
            if self.task.is_classes and change == "other_loss":
                change = "resampled"
            feature = self.task.features[random.choice(leading)]
            yield recipe_named(variation_name(parent.name, number + 1, change, feature), self.task)

    def _leading_features(self, best: Fitted) -> np.ndarray:
        """Those that move its predictions most when shuffled: doing without others shows little."""
        X = self.task.X[spread_sample(len(self.task.y), PROBED_ROWS)]
        shuffled, plain = np.roll(X, len(X) // 2 + 1, axis=0), best.model.predict(X)
        columns = np.arange(X.shape[1])
        moves = [
            np.abs(best.model.predict(np.where(columns == n, shuffled, X)) - plain).mean()
            for n in columns
        ]
        return np.argsort(moves, kind="stable")[-LEADING_FEATURES:]

    def _fit_all(
        self, recipes: list[Recipe], fit: Callable[[Recipe], Fitted]
    ) -> list[Fitted | Failure]:
        """scikit-learn rewrites the process's warning filters, so only this thread may call it."""
        others = {r.name: self.pool.submit(attempt, fit, r) for r in recipes if not r.is_forest}
        if self.task.cores == 1:
            wait(others.values())
        forests = {r.name: attempt(fit, r) for r in recipes if r.is_forest}
        outcomes = [forests[r.name] if r.is_forest else others[r.name].result() for r in recipes]
        return [
            Failure(recipe.name, recipe.family, each) if isinstance(each, Exception) else each
            for recipe, each in zip(recipes, outcomes, strict=True)
        ]

    def _compared(self, rows: slice | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X, y = self.task.X[rows], self.task.y[rows]
        sample = spread_sample(len(y), COMPARED_ROWS)
        return X[sample], y[sample]

    def _entry(self, fitted: Fitted) -> Entry:
        tail = self._compared(slice(self.task.tail_start, None))
        X, y = self._compared(checked_rows(self.task)) if fitted.recipe.parent else tail
        if self.task.is_classes:
            margins = fitted.trial.predict(X)
            loss = float(np.logaddexp(0, (1 - 2 * y) * margins).mean())
            miss = float(np.abs(expit(margins) - y).mean())
            return Entry(fitted, loss, expit(fitted.model.predict(tail[0])), miss)
        power = 1 if self.task.trained_for == "mae" else 2
        error = float(np.mean(np.abs(fitted.trial.predict(X) - y) ** power) ** (1 / power))
        return Entry(fitted, error, fitted.model.predict(tail[0]), error)

    def _distance(self, entry: Entry) -> float:
        """To the nearest model that is kept."""
        gaps = (np.abs(entry.predictions - each.predictions).mean() for each in self.kept)
        return float(min(gaps, default=np.inf))


def _parents(first: list[Entry]) -> list[Fitted]:
    """The best on the tail, but always two with a linear part and two without.

    Only the former follow values beyond those seen, so later rows may well favour the other kind.
    """
    ranked = [e.fitted for e in sorted(first, key=lambda e: e.error) if not e.fitted.recipe.blend]
    has_line = [each.recipe.shrinkage is not None for each in ranked]
    chosen = sorted(range(len(ranked)), key=lambda n: has_line[:n].count(has_line[n]) >= 2)[
        :PARENTS
    ]
    return [ranked[rank] for rank in chosen]
