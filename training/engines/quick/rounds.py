"""The search: fixed recipes, then variations that are near the best and differ, then blends."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, wait
from itertools import count, islice
from math import ceil

import numpy as np

from rashomon_lab.ingest.sampling import spread_sample
from rashomon_lab.training.engines.candidate import Failure, Task, attempt
from rashomon_lab.training.engines.quick.blends import PARTS, add_blends
from rashomon_lab.training.engines.quick.field import Entry, Field
from rashomon_lab.training.engines.quick.fitting import find_rounds, fit_first, fit_variation, suits
from rashomon_lab.training.engines.quick.model import Model
from rashomon_lab.training.engines.quick.recipes import (
    CHANGES,
    RECIPES,
    Recipe,
    recipe_named,
    variation_name,
)

DEFAULT_MODELS = 22
FIRST_ROUND_SHARE, BLEND_SHARE = 2 / 3, 1 / 4
PARENTS = 5
REACH = 2
"""How many times further from the best a parent may lie than its variations should."""
BATCHES, CHEAP_VALUES = 3, 200_000
"""A small table is quick to fit, so it gets more batches before any variation will do."""
LEADING_FEATURES, PROBED_ROWS = 5, 200


class Search:
    """No number depends on the cores: each model has one thread, and batches have fixed sizes."""

    def __init__(self, task: Task, pool: Executor) -> None:
        self.task, self.pool, self.field = task, pool, Field(task)
        self.rounds: dict[str, int] = {}
        self.tried: list[Entry] = []
        """The variations, kept or not."""

    def run(self) -> list[Entry | Failure]:
        wanted = self.task.options.max_models or DEFAULT_MODELS
        blends = int(BLEND_SHARE * wanted) if wanted >= 3 * PARTS else 0
        outcomes = self._first_round(ceil(FIRST_ROUND_SHARE * (wanted - blends)))
        failures = [each for each in outcomes if isinstance(each, Failure)]
        if first := [each for each in outcomes if isinstance(each, Entry)]:
            parents, wanted = _parents(first, self.field.slack), wanted - len(failures)
            variations = self._variations(parents)
            self._second_round(variations, len(parents), wanted - blends)
            add_blends(self.field, min(blends, wanted - len(self.field.kept)))
            self._second_round(variations, len(parents), wanted)
        return [*self.field.kept, *failures]

    def _first_round(self, count: int) -> list[Entry | Failure]:
        def fit(recipe: Recipe) -> Model:
            self.rounds[recipe.name] = find_rounds(recipe, self.task)
            return fit_first(recipe, self.task, self.rounds[recipe.name])

        recipes = [each for each in RECIPES.values() if suits(each, self.task)]
        outcomes = self._fit_all(recipes[:count], fit)
        # Linear models come first. They are the same under every seed, and so count once, where a
        # near copy that took their place would count once for each seed.
        for each in sorted(outcomes, key=lambda each: each.family != "Linear"):
            if isinstance(each, Entry) and self.field.distance(each.forecasts):
                self.field.kept.append(each)
        return outcomes

    def _second_round(self, variations: Iterator[Recipe], parents: int, wanted: int) -> None:
        kept = self.field.kept
        most_a_parent = ceil((wanted - len(kept)) / parents) + 1
        children: Counter[str | None] = Counter()

        def fit(recipe: Recipe) -> Model:
            return fit_variation(recipe, self.task, self.rounds[str(recipe.parent)])

        def parent(entry: Entry) -> str | None:
            return recipe_named(entry.name, self.task).parent

        open_to = (each for each in variations if children[each.parent] < most_a_parent)
        thorough = int(np.clip(CHEAP_VALUES // self.task.X.size, 1, BATCHES))
        for batch in range(1, BATCHES + 2):
            if len(kept) >= wanted:
                return
            outcomes = self._fit_all(list(islice(open_to, wanted - len(kept))), fit)
            self.tried += [each for each in outcomes if isinstance(each, Entry)]
            while len(kept) < wanted:
                allowed = [each for each in self.tried if children[parent(each)] < most_a_parent]
                if not (entry := self._most_different(allowed, batch >= thorough)):
                    break
                kept.append(entry)
                children[parent(entry)] += 1

    def _most_different(self, entries: list[Entry], any_error: bool) -> Entry | None:
        """Of those that are near the best; failing that, the best that is no near copy."""
        limit = (1 + self.field.slack) * min(each.error for each in (*self.field.kept, *entries))
        distinct = [(e, gap) for e in entries if (gap := self.field.distance(e.forecasts))]
        if near_best := [pair for pair in distinct if pair[0].error <= limit]:
            return max(near_best, key=lambda pair: pair[1])[0]
        return min((e for e, _ in distinct if any_error), key=lambda e: e.error, default=None)

    def _variations(self, parents: list[Entry]) -> Iterator[Recipe]:
        """Without end. Parents and changes take turns, from a start that follows the seed."""
        random = np.random.default_rng(self.task.seed)
        leading, start = self._leading_features(parents[0]), random.integers(len(CHANGES))
        for number in count():
            parent = RECIPES[parents[number % len(parents)].name]
            change = CHANGES[(start + number + number // len(parents)) % len(CHANGES)]
            if parent.is_forest:  # It has one loss, and no way to penalise a feature.
                change = {"penalising": "without", "other_loss": "reshaped"}.get(change, change)
            if self.task.is_classes and change == "other_loss":
                change = "resampled"
            feature = self.task.features[random.choice(leading)]
            yield recipe_named(variation_name(parent.name, number + 1, change, feature), self.task)

    def _leading_features(self, best: Entry) -> np.ndarray:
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
        self, recipes: list[Recipe], fit: Callable[[Recipe], Model]
    ) -> list[Entry | Failure]:
        """scikit-learn rewrites the process's warning filters, so only this thread may call it."""
        others = {r.name: self.pool.submit(attempt, fit, r) for r in recipes if not r.is_forest}
        if self.task.cores == 1:
            wait(others.values())
        forests = {r.name: attempt(fit, r) for r in recipes if r.is_forest}
        outcomes = [forests[r.name] if r.is_forest else others[r.name].result() for r in recipes]
        return [
            Failure(recipe.name, recipe.family, each)
            if isinstance(each, Exception)
            else self.field.entry(recipe.name, recipe.family, each)
            for recipe, each in zip(recipes, outcomes, strict=True)
        ]


def _parents(first: list[Entry], slack: float) -> list[Entry]:
    """The best recipes that a variation could bring near the best, and always three."""
    ranked = sorted(first, key=lambda each: each.error)
    near = [each for each in ranked if each.error <= (1 + REACH * slack) * ranked[0].error]
    return ranked[: np.clip(len(near), 3, PARENTS)]
