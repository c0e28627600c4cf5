"""Rows that none of a small tree's splits tell apart, which need only one walk between them."""

import numpy as np

from rashomon_lab.training.explain.kernel.groups import Side
from rashomon_lab.training.explain.kernel.jit import inlined
from rashomon_lab.training.explain.kernel.nodes import Nodes, has_set

MOST_RULES = 64
TABLE_BITS = 14


@inlined
def list_rules(nodes: Nodes, root: int, rules: np.ndarray, stack: np.ndarray) -> int:
    """Note one node for each distinct split of a tree. Gives 0 for a tree with sets or too many."""
    count, top = 0, 1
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
            is_new &= (
                (nodes.threshold[rules[k]] != nodes.threshold[node])
                | (nodes.feature[rules[k]] != nodes.feature[node])
                | (nodes.missing_left[rules[k]] != nodes.missing_left[node])
            )
        if (is_new and count == len(rules)) or has_set(nodes, node):
            return 0
        if is_new:
            rules[count] = node
            count += 1
    return count


@inlined
def find_twins(
    nodes: Nodes,
    rules: np.ndarray,
    x: Side,
    answers: np.ndarray,
    table: np.ndarray,
    twin: np.ndarray,
) -> int:
    """Point each row at the first that answers all rules as it does, and list those in `x.rows`."""
    for row in range(x.size):
        answers[row] = 0
    for rule in rules:
        column = x.columns[nodes.feature[rule] + nodes.missing_left[rule] * x.lowered]
        threshold = nodes.threshold[rule]
        for row in range(x.size):
            answers[row] = answers[row] << np.uint64(1) | np.uint64(column[row] <= threshold)
    # A hash table of the latest row for each bucket. A collision only walks a twin again.
    for bucket in range(len(table)):
        table[bucket] = 0
    x.rows[0], twin[0], count = 0, 0, 1
    for row in range(1, x.size):
        bucket = (answers[row] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - TABLE_BITS)
        earlier = np.uint32(table[bucket])
        is_new = answers[earlier] != answers[row]
        table[bucket] = twin[row] = np.uint32(row) if is_new else earlier
        x.rows[count] = row
        count += is_new
    return count
