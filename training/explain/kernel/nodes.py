"""The trees as compiled code reads them, and the way that one row takes through them."""

from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.kernel.jit import compiled, inlined
from rashomon_lab.training.explain.trees import Trees

Grouping = tuple[np.ndarray, int]
"""For each column the player that it belongs to, and the count of players."""


class Nodes(NamedTuple):
    left: Any
    right: Any
    feature: Any
    player: Any
    """Who is credited for the split. Several features can be one player."""
    threshold: Any
    missing_left: Any
    value: Any
    first_edge: Any
    """A node that splits by a set has edges[first_edge[node] : first_edge[node + 1]]."""
    edges: Any


def nodes_of(trees: Trees, grouping: Grouping | None = None) -> Nodes:
    # The walk tells a set from a threshold by its having edges, so an empty set gets a null pair.
    sets = {
        node: edges if len(edges) else np.zeros(2) for node, edges in sorted(trees.sets.items())
    }
    edge_counts = np.zeros(len(trees.left) + 1, np.int32)
    edge_counts[[node + 1 for node in sets]] = [len(edges) for edges in sets.values()]
    feature = np.where(trees.left < 0, 0, trees.feature).astype(np.int32)
    return Nodes(
        left=trees.left.astype(np.int32),
        right=trees.right.astype(np.int32),
        feature=feature,
        player=grouping[0].astype(np.int32)[feature] if grouping else feature,
        threshold=np.array(trees.threshold, np.float64),
        missing_left=np.array(trees.missing_left, bool),
        value=np.array(trees.value, np.float64),
        first_edge=np.cumsum(edge_counts, dtype=np.int32) if sets else edge_counts,
        edges=np.concatenate([np.zeros(0), *sets.values()]),
    )


def player_count(trees: Trees, grouping: Grouping | None, *tables: np.ndarray) -> int:
    """Compiled code tests no index, so tables that are too narrow are refused here."""
    width, *others = (table.shape[1] for table in tables)
    if set(others) - {width} or trees.feature[trees.left >= 0].max(initial=0) >= width:
        raise ValueError("The rows, the background and the model must have the same columns.")
    return grouping[1] if grouping else width


def without_stumps(trees: Trees) -> tuple[np.ndarray, float]:
    """The roots of the trees that split, and what the model adds to them."""
    is_stump = trees.left[trees.roots] < 0
    constant = trees.offset + trees.value[trees.roots[is_stump]].sum()
    return trees.roots[~is_stump].astype(np.int64), float(constant)


def predict_trees(trees: Trees, X: np.ndarray) -> np.ndarray:
    """X must have every column that the trees split."""
    sums = np.full(len(X), trees.offset, np.float64)
    _add_leaves(
        nodes_of(trees), trees.roots.astype(np.int64), np.array(X, np.float64, order="C"), sums
    )
    return sums


@compiled
def _add_leaves(nodes: Nodes, roots: np.ndarray, X: np.ndarray, sums: np.ndarray) -> None:
    for root in roots:
        for row in range(len(X)):
            node = root
            while nodes.left[node] >= 0:
                is_left = goes_left(nodes, node, X[row, nodes.feature[node]])
                node = nodes.left[node] if is_left else nodes.right[node]
            sums[row] += nodes.value[node]


@inlined
def goes_left(nodes: Nodes, node: int, value: float) -> bool:
    if (len(nodes.edges) and has_set(nodes, node)) or np.isnan(value):
        return is_in_set(nodes, node, value)
    return value <= nodes.threshold[node]


@inlined
def has_set(nodes: Nodes, node: int) -> bool:
    return nodes.first_edge[node + 1] > nodes.first_edge[node]


@inlined
def is_in_set(nodes: Nodes, node: int, value: float) -> bool:
    """Whether the value goes left at a split by a set. For a missing one, at any split."""
    low, high = nodes.first_edge[node], nodes.first_edge[node + 1]
    while low < high:  # Count the edges below the value. Each set has an even number.
        middle = (low + high) // 2
        is_below = (nodes.edges[middle] < value) | (nodes.edges[middle] == -np.inf)
        low, high = (middle + 1, high) if is_below else (low, middle)
    return nodes.missing_left[node] if np.isnan(value) else low % 2 == 1
