"""The one flat form that every library's trees are converted to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Trees:
    """A model whose output is `offset` plus one leaf's value from each tree.

    Node arrays run over all trees, and children are indices into them. A row goes left when
    `x <= threshold` in float64; `threshold_for` restates other libraries' rules in this one.
    """

    roots: np.ndarray
    left: np.ndarray
    """Negative at a leaf, where all arrays but `value` are ignored."""
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    missing_left: np.ndarray
    value: np.ndarray
    """With the tree's weight multiplied in."""
    offset: float = 0.0
    sets: dict[int, "Intervals"] = field(default_factory=dict)
    """By node, for splits that no one threshold can state, such as those on categories."""
    is_float32: bool = False
    """Whether the library adds its leaves up in float32."""
    cover: np.ndarray | None = None
    """The weight of the training rows in each leaf, which only path-dependent values need."""

    @property
    def float32_terms(self) -> int:
        return len(self.roots) + 1 if self.is_float32 else 0

    def scaled(self, weight: float) -> "Trees":
        return replace(self, value=self.value * weight, offset=self.offset * weight)


Intervals = np.ndarray
"""Ascending edges (low, high, low, high, …): a row goes left when low < x <= high for some pair.
A first edge of minus infinity includes it."""


def from_local(sizes: Sequence[int], *, left: np.ndarray, right: np.ndarray, **rest: Any) -> Trees:
    """Trees of these node counts, one after another, whose children count from each one's root."""
    roots = np.cumsum(sizes) - sizes
    shift = np.repeat(roots, sizes)
    return Trees(roots, np.where(left < 0, -1, left + shift), right + shift, **rest)


def add(parts: Sequence[Trees]) -> Trees:
    """The model whose output is the sum of these models' outputs."""
    sizes = [len(part.left) for part in parts]
    starts = np.cumsum([0, *sizes[:-1]])
    shift = np.repeat(starts, sizes)

    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(part, name) for part in parts])

    left = joined("left")
    shifted = list(zip(parts, starts, strict=True))
    return Trees(
        roots=np.concatenate([part.roots + start for part, start in shifted]),
        left=np.where(left < 0, -1, left + shift),
        right=joined("right") + shift,
        feature=joined("feature"),
        threshold=joined("threshold"),
        missing_left=joined("missing_left"),
        value=joined("value"),
        offset=sum(part.offset for part in parts),
        sets={
            int(node + start): edges for part, start in shifted for node, edges in part.sets.items()
        },
        is_float32=any(part.is_float32 for part in parts),
        cover=None if any(part.cover is None for part in parts) else joined("cover"),
    )


def threshold_for(threshold: np.ndarray, *, strict: bool, rounds_x: bool) -> np.ndarray:
    """The t at which `x <= t` routes every float64 x as a library's own rule does.

    `strict` rules test `<`. With `rounds_x` the library casts x to float32 first, so t is the
    last float64 that still rounds to a float32 on the left.
    """
    wide = np.asarray(threshold, dtype=np.float64)
    if strict:
        wide = np.nextafter(wide, -np.inf)
    if not rounds_x:
        return wide
    with np.errstate(over="ignore", invalid="ignore"):
        near = wide.astype(np.float32)
        last = np.where(near > wide, np.nextafter(near, np.float32(-np.inf)), near)
        middle = (last.astype(np.float64) + np.nextafter(last, np.float32(np.inf))) / 2
        edge = np.where(middle.astype(np.float32) > last, np.nextafter(middle, -np.inf), middle)
    return np.where(np.isfinite(last), edge, last)


def union(pairs: Iterable[tuple[float, float]]) -> Intervals:
    edges: list[float] = []
    for low, high in sorted(pair for pair in pairs if pair[0] < pair[1]):
        if edges and low <= edges[-1]:
            edges[-1] = max(edges[-1], high)
        else:
            edges += [low, high]
    return np.array(edges, dtype=np.float64)


def complement(edges: Intervals) -> Intervals:
    return np.concatenate([[-np.inf], edges, [np.inf]])


def category_edges(codes: np.ndarray) -> Intervals:
    """The numbers whose whole part is one of these codes."""
    start = codes.astype(np.float64)
    return union(zip(np.nextafter(start, -np.inf), np.nextafter(start + 1, -np.inf), strict=True))
