"""Cutting the work into pieces for threads, and putting their sums together."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import numpy as np

from rashomon_lab.training.explain.kernel.jit import compiled, inlined
from rashomon_lab.training.explain.kernel.nodes import Nodes

BLOCK = 4096
"""Rows explained together. More would share more work, but their sums would leave the cache."""
CELLS = 1 << 20
"""Lines × rows of the sums of a piece, where there are many lines."""
PIECES = 32
"""The most pieces of work. They ignore the core count, so that the order of sums does too."""

Piece = Callable[[np.ndarray, slice], tuple[np.ndarray, float]]
"""From some trees and a block of rows to their sums, with rows last, and one for the base."""


def share_out(
    piece: Piece, nodes: Nodes, roots: np.ndarray, shape: tuple[int, int], cores: int
) -> tuple[np.ndarray, float]:
    """Add `piece` up over blocks of the rows and parts of the trees, into sums of this shape."""
    lines, n = shape
    block = min(BLOCK, max(32, CELLS // lines))
    edges = np.linspace(0, n, -(-n // block) + 1).astype(int)
    blocks = [slice(*pair) for pair in pairwise(edges)]
    # A piece pays for tables of its own, so a small model gets few. Powers of two share out evenly.
    worthwhile = 1 << max(1, (len(nodes.left) // (25 * lines)).bit_length() // 2 - 1)
    parts = max(1, min(PIECES // len(blocks), len(roots), worthwhile))
    tasks = list(product((roots[first::parts].copy() for first in range(parts)), blocks))
    sums, base = np.zeros(shape), 0.0
    with ThreadPoolExecutor(cores) as pool:
        results = (pool.map if cores > 1 else map)(lambda task: piece(*task), tasks)
        for (_, rows), (part, part_base) in zip(tasks, results, strict=True):
            sums[:, rows] += part
            base += part_base if rows.start == 0 else 0.0
    return sums, base


def line_count(p: int, pairs: bool) -> int:
    """Sums are lines by rows: a line for each of p players, and then perhaps one for each pair."""
    return p + pairs * p * (p - 1) // 2


@inlined
def pair_line(one: int, other: int, p: int) -> int:
    """Pairs of different players are numbered along the rows of the lower triangle."""
    high = max(one, other)
    return p + high * (high - 1) // 2 + min(one, other)


def as_values(sums: np.ndarray, p: int, pairs: bool) -> np.ndarray:
    """Pairs are in shap's convention: half in each of two cells, and the rest on the diagonal."""
    if not pairs:
        return sums.T
    line, diagonal = np.diag(np.arange(p)), np.arange(p)
    high, low = np.tril_indices(p, -1)
    line[high, low] = line[low, high] = np.arange(p, len(sums))
    matrices = np.multiply(sums.T, 0.5, order="C").take(line, axis=1)
    matrices[:, diagonal, diagonal] = 0.0
    matrices[:, diagonal, diagonal] = sums[:p].T - matrices @ np.ones(p)
    return matrices


@compiled
def extent(nodes: Nodes, roots: np.ndarray, p: int) -> tuple[int, np.ndarray]:
    """The most splits on any path, and for each tree the most distinct players on one."""
    uses = np.zeros(p, np.int64)
    stack = np.empty(len(nodes.left) + 1, np.int64)
    most_slots = np.zeros(len(roots), np.int64)
    depth = slots = most_depth = 0
    for k, root in enumerate(roots):
        stack[0], top = root, 1
        while top:
            top -= 1
            node = stack[top]
            if node < 0:  # On the way back up.
                uses[nodes.player[~node]] -= 1
                depth, slots = depth - 1, slots - (uses[nodes.player[~node]] == 0)
            elif nodes.left[node] >= 0:
                depth, slots = depth + 1, slots + (uses[nodes.player[node]] == 0)
                uses[nodes.player[node]] += 1
                most_depth, most_slots[k] = max(most_depth, depth), max(most_slots[k], slots)
                stack[top], stack[top + 1] = ~node, nodes.left[node]
                stack[top + 2] = nodes.right[node]
                top += 3
    return most_depth, most_slots
