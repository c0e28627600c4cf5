"""Exact interventional Shapley values of trees: the work is set up here, and done in `walk`."""

import numpy as np

from rashomon_lab.training.explain.attribution import Attribution
from rashomon_lab.training.explain.kernel.credit import leaf_weights
from rashomon_lab.training.explain.kernel.groups import WORD, Side, side_of
from rashomon_lab.training.explain.kernel.jit import compiled, inlined
from rashomon_lab.training.explain.kernel.nodes import (
    Grouping,
    Nodes,
    nodes_of,
    player_count,
    without_stumps,
)
from rashomon_lab.training.explain.kernel.pieces import (
    as_matrices,
    extent,
    pair_count,
    pair_index,
    share_out,
    worthwhile_parts,
)
from rashomon_lab.training.explain.kernel.simd import LANES, aligned_zeros
from rashomon_lab.training.explain.kernel.twins import (
    MOST_RULES,
    TABLE_BITS,
    find_twins,
    list_rules,
)
from rashomon_lab.training.explain.kernel.walk import Work, walk
from rashomon_lab.training.explain.trees import Trees

BLOCK = 4096
"""Rows explained together. More would share more work, but their sums would leave the cache."""
PAIR_CELLS = 1 << 21
"""Rows × players² explained together."""


def explain_trees(
    trees: Trees,
    X: np.ndarray,
    background: np.ndarray,
    cores: int,
    grouping: Grouping | None = None,
    pairs: bool = False,
) -> Attribution:
    """With `pairs` the values are rows by players by players."""
    nodes, p = nodes_of(trees, grouping), player_count(trees, grouping, X, background)
    roots, constant = without_stumps(trees)

    def mean(block: int, count: int, kind: bool | None) -> tuple[np.ndarray, float]:
        def piece(part: np.ndarray, rows: slice) -> tuple[np.ndarray, float]:
            return _explain_piece(nodes, part, X[rows], background, p, kind)

        sums, base = share_out(piece, roots, len(X), block, worthwhile_parts(nodes, count), cores)
        return np.divide(sums, len(background), out=sums), base / len(background)

    by_player, base = mean(BLOCK, p, None)
    values = by_player.T
    if pairs:
        block = min(BLOCK, max(16, PAIR_CELLS // p**2))
        values = as_matrices(values, mean(block, pair_count(p), True)[0])
    return Attribution(values, constant + base, is_exact=True, float32_terms=trees.float32_terms)


def prepare() -> None:
    """Compile the kernel, or load it from the cache."""
    left, zeros, rows = np.array([1, -1, -1]), np.zeros(3, int), np.zeros((1, 1))
    explain_trees(Trees(zeros[:1], left, left + 1, zeros, zeros, zeros, zeros), rows, rows, 1)


def _explain_piece(
    nodes: Nodes,
    roots: np.ndarray,
    X: np.ndarray,
    background: np.ndarray,
    p: int,
    pairs: bool | None,
) -> tuple[np.ndarray, float]:
    n = len(X)
    depth, slots = extent(nodes, roots, p)
    lanes = -(-slots // LANES) * LANES
    # Each count of words is compiled apart, so there are few of them.
    words = 1 << (max(slots - 1, 0) // WORD).bit_length()
    work = Work(
        weights=leaf_weights(slots),
        frames=np.empty((depth + 1, 11), np.int64),
        slot_of=np.full(p, -1, np.int64),
        players=np.empty(p, np.int64),
        pending=aligned_zeros((slots if pairs else 1) * lanes * n),
        live=tuple(np.zeros((3, max(n, len(background)) + 1), np.int64)),
        partners=np.empty(n + 1, np.int64),
    )
    sums = np.zeros((pair_count(p) if pairs else p, n))
    x, z = side_of(X, depth, words), side_of(background, depth, words)
    return sums, _walk_all(nodes, roots, x, z, work, sums, pairs)


@compiled
def _walk_all(
    nodes: Nodes,
    roots: np.ndarray,
    x: Side,
    z: Side,
    work: Work,
    sums: np.ndarray,
    pairs: bool | None,
) -> float:
    """Walk each tree. Rows that none of its rules tell apart are walked once, and then copied."""
    n = x.size
    rules = np.empty(MOST_RULES, np.int64)
    stack = np.empty(len(work.frames) + 1, np.int64)
    twin = np.empty(n, np.uint32)
    answers = np.empty(n, np.uint64)
    table = np.empty(1 << TABLE_BITS, np.int16)
    tree_sums = np.zeros(sums.shape)
    paid = np.full(len(sums), -1)
    background_sum = 0.0
    for root in roots:
        n_rules = list_rules(nodes, root, rules, stack)
        if n_rules == 0:
            for row in range(n):
                x.rows[row] = row
            background_sum += walk(nodes, root, n, x, z, work, sums, pairs)
            continue
        count = find_twins(nodes, rules[:n_rules], x, answers, table, twin)
        background_sum += walk(nodes, root, count, x, z, work, tree_sums, pairs)
        for k in range(n_rules):
            player = np.intp(nodes.player[rules[k]])
            if pairs is None:
                _copy_to_twins(tree_sums, sums, player, twin, paid, root)
            else:
                for earlier in range(k):
                    other = np.intp(nodes.player[rules[earlier]])
                    if other != player:
                        _copy_to_twins(tree_sums, sums, pair_index(player, other), twin, paid, root)
    return background_sum


@inlined
def _copy_to_twins(
    tree_sums: np.ndarray,
    sums: np.ndarray,
    index: int,
    twin: np.ndarray,
    paid: np.ndarray,
    root: int,
) -> None:
    """Move one line of a tree's sums to the totals, unless `paid` says that it has been."""
    if paid[index] != root:
        paid[index] = root
        target, source = sums[index], tree_sums[index]
        for row in range(len(twin)):
            target[row] += source[twin[row]]
        for row in range(len(twin)):
            source[row] = 0.0
