"""Exact interventional Shapley values of trees: the work is set up here, and done in `walk`."""

import numpy as np

from rashomon_lab.training.explain.attribution import Attribution
from rashomon_lab.training.explain.kernel.credit import Ledger, leaf_weights
from rashomon_lab.training.explain.kernel.groups import WORD, Side, side_of
from rashomon_lab.training.explain.kernel.jit import compiled
from rashomon_lab.training.explain.kernel.nodes import (
    Grouping,
    Nodes,
    nodes_of,
    player_count,
    without_stumps,
)
from rashomon_lab.training.explain.kernel.pieces import as_values, extent, line_count, share_out
from rashomon_lab.training.explain.kernel.simd import LANES, aligned_zeros
from rashomon_lab.training.explain.kernel.twins import (
    Twins,
    copy_to_twins,
    find_twins,
    list_rules,
    twins_for,
)
from rashomon_lab.training.explain.kernel.walk import Work, walk
from rashomon_lab.training.explain.trees import Trees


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

    def piece(part: np.ndarray, rows: slice) -> tuple[np.ndarray, float]:
        return _explain_piece(nodes, part, X[rows], background, p, pairs)

    sums, base = share_out(piece, nodes, roots, (line_count(p, pairs), len(X)), cores)
    sums /= len(background)
    values, base = as_values(sums, p, pairs), base / len(background)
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
    pairs: bool,
) -> tuple[np.ndarray, float]:
    n = len(X)
    depth, slots_by_tree = extent(nodes, roots, p)
    slots = int(slots_by_tree.max(initial=0))
    lanes = -(-slots // LANES) * LANES
    # Each count of words is compiled apart, so there are few of them.
    words = 1 << (max(slots - 1, 0) // WORD).bit_length()
    live = tuple(np.zeros((3, max(n, len(background)) + 1), np.int64))
    ledger = Ledger(
        weights=leaf_weights(slots),
        stride=slots + 1,
        pending=aligned_zeros((slots if pairs else 1) * lanes * n),
        live=live[0],
        partners=np.empty(n + 1, np.int64),
        failures=np.empty(64, np.int64),
        totals=np.empty(64),
    )
    work = Work(
        frames=np.empty((depth + 1, 11), np.int64),
        slot_of=np.full(p, -1, np.int64),
        players=np.empty(p, np.int64),
        live=live,
        ledger=ledger,
    )
    sums = np.zeros((line_count(p, pairs), n))
    sides = side_of(X, depth, words), side_of(background, depth, words)
    return sums, _walk_all(
        nodes, roots, *sides, work, twins_for(n, depth, sums), sums, pairs or None
    )


@compiled
def _walk_all(
    nodes: Nodes,
    roots: np.ndarray,
    x: Side,
    z: Side,
    work: Work,
    twins: Twins,
    sums: np.ndarray,
    pairs: bool | None,
) -> float:
    background_sum = 0.0
    for root in roots:
        n_rules, count = list_rules(nodes, root, twins), x.size
        if n_rules:
            count = find_twins(nodes, n_rules, x.columns, twins, x.rows)
        else:
            for row in range(count):
                x.rows[row] = row
        target = twins.sums if n_rules else sums
        background_sum += walk(nodes, root, count, x, z, work, target, pairs)
        copy_to_twins(nodes, n_rules, twins, sums, len(work.players))
    return background_sum
