"""Means of several models. Where many tie on validation rows, a mean is the safer forecast."""

import re
from collections import Counter

import numpy as np

from rashomon_lab.training.engines.quick.field import Entry, Field
from rashomon_lab.training.engines.quick.model import mean_of

FAMILY = "Blend"
PARTS, MOST_SHARED, MOST_USES = 4, 2, 3
"""Blends of the same parts would agree whatever the data says."""


def add_blends(field: Field, count: int) -> None:
    """Each starts from the best model that is used least, and takes the partners that help most."""
    singles, blends = list(field.kept), list[list[Entry]]()
    uses: Counter[Entry] = Counter()
    for _ in range(2 * count):
        free = [each for each in singles if uses[each] < MOST_USES]
        if len(blends) == count or not free:
            return
        parts = _grown(min(free, key=lambda each: (uses[each], each.error)), free, blends, field)
        forecasts = _mean(parts)
        if len(parts) < PARTS or not field.distance(forecasts):
            uses[parts[0]] += 1
            continue
        name = "+".join(
            sorted(re.sub(r"(?<=_v)(\d+)_.*", r"\1", p.name, flags=re.S) for p in parts)
        )
        model = mean_of([each.model for each in parts])
        field.kept.append(Entry(name, FAMILY, model, forecasts, field.error(forecasts)))
        blends.append(parts)
        uses.update(parts)


def _grown(start: Entry, free: list[Entry], blends: list[list[Entry]], field: Field) -> list[Entry]:
    parts = [start]
    while len(parts) < PARTS:
        longer = [
            [*parts, each]
            for each in free
            if each not in parts
            and all(len({*parts, each} & {*other}) <= MOST_SHARED for other in blends)
        ]
        if not longer:
            break
        parts = min(longer, key=lambda each: field.error(_mean(each)))
    return parts


def _mean(parts: list[Entry]) -> np.ndarray:
    return np.mean([each.forecasts for each in parts], axis=0)
