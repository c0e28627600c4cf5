"""Cutting the work into pieces for threads, and putting their sums together."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import numpy as np

from rashomon_lab.training.explain.kernel.jit import compiled, inlined
from rashomon_lab.training.explain.kernel.nodes import Nodes

PIECES = 32
"""The most pieces of work. They ignore the core count, so that the order of sums does too."""

Piece = Callable[[np.ndarray, slice], tuple[np.ndarray, float]]
"""From some trees and a block of rows to their sums, with rows last, and one for the base."""


def share_out(
    piece: Piece, roots: np.ndarray, n: int, block: int, most_parts: int, cores: int
) -> tuple[np.ndarray, float]:
    """Add `piece` up over blocks of the n rows and at most `most_parts` parts of the trees."""
    edges = np.linspace(0, n, -(-n // block) + 1).astype(int)
    blocks = [slice(*pair) for pair in pairwise(edges)]
    parts = max(1, min(PIECES // len(blocks), len(roots), most_parts))
    tasks = list(product((roots[first::parts].copy() for first in range(parts)), blocks))
    sums, base = np.zeros(0), 0.0
    with ThreadPoolExecutor(cores) as pool:
        results = (pool.map if cores > 1 else map)(lambda task: piece(*task), tasks)
        for (_, rows), (part, part_base) in zip(tasks, results, strict=True):
            if sums.ndim == 1:
                sums = np.zeros((len(part), n))
            sums[:, rows] += part
            base += part_base if rows.start == 0 else 0.0
    return sums, base


def worthwhile_parts(nodes: Nodes, sums_a_row: int) -> int:
    """A piece pays for tables of its own, so a small model gets few. Powers of two share evenly."""
    return 1 << max(1, (len(nodes.left) // (25 * max(sums_a_row, 1))).bit_length() // 2 - 1)


def pair_count(p: int) -> int:
    return p * (p - 1) // 2


@inlined
def pair_index(one: int, other: int) -> int:
    """Pairs of different players are numbered along the rows of the lower triangle."""
    high = max(one, other)
    return high * (high - 1) // 2 + min(one, other)


def as_matrices(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """shap's convention: half of a pair in each of its cells, and the rest on the diagonal.

    `values` are rows by players, and `pairs` are pairs by rows.
    """
    n, p = values.shape
    cell = np.full((p, p), len(pairs))
    high, low = np.tril_indices(p, -1)
    cell[high, low] = cell[low, high] = np.arange(len(pairs))
    halves = np.zeros((n, len(pairs) + 1))
    np.multiply(pairs.T, 0.5, out=halves[:, :-1])
    matrices = halves.take(cell, axis=1)
    matrices[:, np.arange(p), np.arange(p)] = values - matrices @ np.ones(p)
    return matrices


@compiled
def extent(nodes: Nodes, roots: np.ndarray, p: int) -> tuple[int, int]:
    """The most splits, and the most distinct players, on any path."""
    uses = np.zeros(p, np.int64)
    stack = np.empty(len(nodes.left) + 1, np.int64)
    depth = slots = most_depth = most_slots = 0
    for root in roots:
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
                most_depth, most_slots = max(most_depth, depth), max(most_slots, slots)
                stack[top], stack[top + 1] = ~node, nodes.left[node]
                stack[top + 2] = nodes.right[node]
                top += 3
    return most_depth, most_slots
