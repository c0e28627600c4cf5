"""The output of trees at every step of turning a background row into an explained one.

A tree reaches only a few leaves on the way. So it is walked once for a pair of rows, with the span
of steps that is left, where predicting would walk it once a step.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rashomon_lab.training.explain.kernel.jit import compiled
from rashomon_lab.training.explain.kernel.nodes import Nodes, goes_left, nodes_of
from rashomon_lab.training.explain.trees import Trees


def predict_steps(
    trees: Trees, X: np.ndarray, background: np.ndarray, turn: np.ndarray, steps: int, cores: int
) -> np.ndarray:
    """Rows by background rows by steps. A feature has the row's value from its `turn` on."""
    nodes = nodes_of(trees)
    tables = [np.array(each, np.float64, order="C") for each in (X, background)]
    turns = np.array(turn, np.int32, order="C")

    def changes(roots: np.ndarray) -> np.ndarray:
        found = np.zeros((*turn.shape[:2], steps + 1))
        _add_changes(nodes, roots, *tables, turns, found)
        return found

    with ThreadPoolExecutor(cores) as pool:
        total = sum(pool.map(changes, np.array_split(trees.roots.astype(np.int64), cores)))
    return trees.offset + np.cumsum(total, axis=2)[..., :-1]


@compiled
def _add_changes(
    nodes: Nodes,
    roots: np.ndarray,
    X: np.ndarray,
    background: np.ndarray,
    turn: np.ndarray,
    changes: np.ndarray,
) -> None:
    """Adds each leaf's difference from the one before, at the step where its span starts.

    Where the two rows part, the walk follows the background row, and the other side waits with the
    rest of the span. All background rows advance in turn and with no branch, so that their loads
    overlap. Each one's state is its node, its span, the count of sides that wait, and its number.
    """
    steps, m = changes.shape[2] - 1, len(background)
    states = np.empty((m, 5), np.uint32)
    waiting = np.zeros((m, steps + 2, 2), np.uint32)
    before = np.empty(m)
    for root in roots:
        for i in range(len(X)):
            for j in range(m):
                states[j, 0], states[j, 1], states[j, 2], states[j, 3] = root, 0, steps, 1
                states[j, 4], before[j] = j, 0.0
            live = m
            while live:
                kept = np.uint32(0)
                for k in range(live):
                    node, start, end = states[k, 0], states[k, 1], states[k, 2]
                    count, j = states[k, 3], states[k, 4]
                    feature = np.uint32(nodes.feature[node])
                    left, right = nodes.left[node], nodes.right[node]
                    ours = left if goes_left(nodes, node, X[i, feature]) else right
                    theirs = left if goes_left(nodes, node, background[j, feature]) else right
                    switch, is_leaf = turn[i, j, feature], left < 0
                    parts = (ours != theirs) & (start < switch) & (switch < end) & ~is_leaf
                    value = nodes.value[node] if is_leaf else before[j]
                    changes[i, j, start] += value - before[j]
                    before[j] = value
                    waiting[j, count, 0], waiting[j, count, 1] = ours, end
                    count = np.uint32(count + parts - is_leaf)
                    down, span = (ours if switch <= start else theirs), (switch if parts else end)
                    up, rest = waiting[j, count, 0], waiting[j, count, 1]
                    states[kept, 0] = up if is_leaf else down
                    states[kept, 1] = end if is_leaf else start
                    states[kept, 2] = rest if is_leaf else span
                    states[kept, 3], states[kept, 4] = count, j
                    kept = np.uint32(kept + (count > 0))
                live = int(kept)
