"""Rows that none of a small tree's splits tell apart, which need only one walk between them."""

from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.kernel.jit import inlined, uncounted
from rashomon_lab.training.explain.kernel.nodes import Nodes, has_set
from rashomon_lab.training.explain.kernel.pieces import pair_line
from rashomon_lab.training.explain.kernel.simd import aligned_zeros

MOST_RULES = 64
TABLE_BITS = 14


class Twins(NamedTuple):
    rules: Any
    """One node for each distinct split of the tree."""
    stack: Any
    answers: Any
    """By row, a bit for each rule."""
    table: Any
    of: Any
    """By row, the twin that is walked for it."""
    sums: Any
    """Those of the tree, for the rows that are walked."""
    paid: Any
    """By line of the sums, the root of the last tree that was copied from it."""


def twins_for(n: int, depth: int, sums: np.ndarray) -> Twins:
    return Twins(
        rules=np.empty(MOST_RULES, np.int64),
        stack=np.empty(depth + 2, np.int64),
        answers=np.empty(n, np.uint64),
        table=np.empty(1 << TABLE_BITS, np.int16),
        of=np.empty(n, np.uint32),
        sums=aligned_zeros(sums.size).reshape(sums.shape),
        paid=np.full(len(sums), -1),
    )


@uncounted
def list_rules(nodes: Nodes, root: int, twins: Twins) -> int:
    """Note the tree's rules, and count them. Gives 0 for a tree with sets or too many."""
    rules, stack, count, top = twins.rules, twins.stack, 0, 1
    stack[0] = root
    while top:
        top -= 1
        node = stack[top]
        if nodes.left[node] < 0:
            continue
        stack[top], stack[top + 1] = nodes.left[node], nodes.right[node]
        top += 2
        is_new = True
        for k in range(count):
            if nodes.threshold[rules[k]] == nodes.threshold[node]:
                is_new &= (nodes.feature[rules[k]] != nodes.feature[node]) | (
                    nodes.missing_left[rules[k]] != nodes.missing_left[node]
                )
        if (is_new and count == len(rules)) or has_set(nodes, node):
            return 0
        if is_new:
            rules[count] = node
            count += 1
    return count


@uncounted
def find_twins(nodes: Nodes, n_rules: int, columns: Any, twins: Twins, rows: Any) -> int:
    """Point each row at the first that answers all rules as it does. List and count those."""
    answers, table, n = twins.answers, twins.table, len(twins.of)
    for row in range(n):
        answers[row] = 0
    for k in range(n_rules):
        rule = twins.rules[k]
        column, threshold = columns[nodes.feature[rule]], nodes.threshold[rule]
        missing_left = nodes.missing_left[rule]
        for row in range(n):
            left = (column[row] <= threshold) | (np.isnan(column[row]) & missing_left)
            answers[row] = answers[row] << np.uint64(1) | np.uint64(left)
    # A hash table of the latest row for each bucket. A collision only walks a twin again.
    for bucket in range(len(table)):
        table[bucket] = 0
    rows[0], twins.of[0], count = 0, 0, 1
    for row in range(1, n):
        bucket = (answers[row] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - TABLE_BITS)
        earlier = np.uint32(table[bucket])
        is_new = answers[earlier] != answers[row]
        table[bucket] = twins.of[row] = np.uint32(row) if is_new else earlier
        rows[count] = row
        count += is_new
    return count


@uncounted
def copy_to_twins(nodes: Nodes, n_rules: int, twins: Twins, sums: Any, p: int) -> None:
    """Move the tree's sums to `sums`, which has p lines for players and may have more for pairs."""
    for k in range(n_rules):
        player = np.intp(nodes.player[twins.rules[k]])
        _copy_line(twins, sums, player)
        for earlier in range(k if len(sums) > p else 0):
            other = np.intp(nodes.player[twins.rules[earlier]])
            if other != player:
                _copy_line(twins, sums, pair_line(player, other, p))


@inlined
def _copy_line(twins: Twins, sums: Any, line: int) -> None:
    if twins.paid[line] != twins.rules[0]:  # The first rule is the root.
        twins.paid[line] = twins.rules[0]
        target, source = sums[line], twins.sums[line]
        for row in range(len(twins.of)):
            target[row] += source[twins.of[row]]
        for row in range(len(source)):
            source[row] = 0.0
