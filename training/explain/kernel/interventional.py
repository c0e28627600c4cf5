"""Exact interventional Shapley values of trees: the work is cut up here, and done in `walk`."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np

from rashomon_lab.training.explain.attribution import Attribution
from rashomon_lab.training.explain.kernel.jit import compiled, inlined
from rashomon_lab.training.explain.kernel.nodes import Grouping, Nodes, has_set, nodes_of
from rashomon_lab.training.explain.kernel.simd import LANES
from rashomon_lab.training.explain.kernel.walk import WORD, Side, Work, walk
from rashomon_lab.training.explain.trees import Trees

BLOCK = 4096
"""Rows explained together. More would share more work, but their sums would leave the cache."""
PIECES = 32
"""The most pieces of work. They ignore the core count, so that the order of sums does too."""
MOST_RULES = 64


def explain_trees(
    trees: Trees,
    X: np.ndarray,
    background: np.ndarray,
    cores: int,
    grouping: Grouping | None = None,
) -> Attribution:
    nodes = nodes_of(trees, grouping)
    is_stump = nodes.left[trees.roots] < 0
    roots = trees.roots[~is_stump].astype(np.int64)
    n, p = X.shape
    if background.shape[1] != p or nodes.feature.max(initial=0) >= p:
        raise ValueError("The rows, the background and the model must have the same columns.")
    p = grouping[1] if grouping else p

    blocks = np.array_split(np.arange(n), -(-n // BLOCK))
    # A piece pays for tables of its own, so a small model gets few. Powers of two share out evenly.
    worthwhile = 1 << max(1, (len(nodes.left) // (25 * p)).bit_length() // 2 - 1)
    pieces = max(1, min(PIECES // len(blocks), len(roots), worthwhile))
    tasks = list(product(blocks, (roots[first::pieces].copy() for first in range(pieces))))

    def explain_piece(task: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, float]:
        return _explain_piece(nodes, task[1], X[task[0][0] : task[0][-1] + 1], background, p)

    sums, background_sum = np.zeros((p, n)), 0.0
    with ThreadPoolExecutor(cores) as pool:
        results = (pool.map if cores > 1 else map)(explain_piece, tasks)
        for (rows, _), (piece, piece_sum) in zip(tasks, results, strict=True):
            sums[:, rows[0] : rows[-1] + 1] += piece
            background_sum += piece_sum if rows[0] == 0 else 0.0

    values = sums.T / len(background)
    constant = trees.offset + nodes.value[trees.roots[is_stump]].sum()
    base = float(constant + background_sum / len(background))
    return Attribution(values, base, is_exact=True, float32_terms=trees.float32_terms)


def prepare() -> None:
    """Compile the kernel, or load it from the cache."""
    left, zeros, rows = np.array([1, -1, -1]), np.zeros(3, int), np.zeros((1, 1))
    explain_trees(Trees(zeros[:1], left, left + 1, zeros, zeros, zeros, zeros), rows, rows, 1)


def _explain_piece(
    nodes: Nodes, roots: np.ndarray, X: np.ndarray, background: np.ndarray, p: int
) -> tuple[np.ndarray, float]:
    n = len(X)
    depth, slots = _extent(nodes, roots, p)
    lanes = -(-slots // LANES) * LANES
    # Each count of words is compiled apart, so there are few of them.
    words = 1 << (max(slots - 1, 0) // WORD).bit_length()
    work = Work(
        weights=_weights(slots),
        frames=np.empty((depth + 1, 11), np.int64),
        slot_of=np.full(p, -1, np.int64),
        pending=_aligned_zeros(lanes * n),
        live=tuple(np.zeros((3, max(n, len(background)) + 1), np.int64)),
        partners=np.empty(n + 1, np.int64),
    )
    sums = np.zeros((p, n))
    x, z = _side(X, depth, words), _side(background, depth, words)
    return sums, _walk_all(nodes, roots, x, z, work, sums)


def _side(X: np.ndarray, depth: int, words: int) -> Side:
    n, p = X.shape
    lowered = p if np.isnan(X).any() else 0
    columns = np.empty((p + lowered + 1, n))
    columns[:p] = X.T
    np.fmax(columns[:lowered], -np.inf, out=columns[p:-1])
    # A level has at most n rows and n groups, and `disjoint` reads 64 masks at a time.
    room = (depth + 1) * n + 65
    rows, start, end = np.empty((3, room), np.int32)
    masks = np.empty(2 * words * room, np.uint32)
    rows[:n], start[0], masks[::room] = np.arange(n), 0, 0
    offsets = tuple(range(0, words * room, room))
    return Side(n, columns, lowered, rows, start, end, masks, offsets, words * room)


def _weights(slots: int) -> np.ndarray:
    a, b = np.arange(1, slots + 1)[:, None], np.arange(slots + 1)
    steps = np.where(b == 0, 1 / a, b / (a + b))
    return np.vstack([np.zeros(slots + 1), np.cumprod(steps, axis=1)])


def _aligned_zeros(size: int) -> np.ndarray:
    """Zeros that begin on a cache line, so that no vector lies across two."""
    room = np.zeros(size + LANES)
    return room[-room.ctypes.data // 8 % LANES :][:size]


@compiled
def _extent(nodes: Nodes, roots: np.ndarray, p: int) -> tuple[int, int]:
    """The most splits, and the most distinct features, on any path."""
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


@compiled
def _walk_all(
    nodes: Nodes, roots: np.ndarray, x: Side, z: Side, work: Work, sums: np.ndarray
) -> float:
    """Walk each tree. Rows that none of its rules tell apart are walked once, and then copied."""
    n = x.size
    rules = np.empty(MOST_RULES, np.int64)
    stack = np.empty(len(work.frames) + 1, np.int64)
    twin = np.empty(n, np.uint32)
    answers = np.empty(n, np.uint64)
    table = np.empty(4 * BLOCK, np.int16)
    tree_sums = np.zeros(sums.shape)
    paid = np.full(len(sums), -1)
    background_sum = 0.0
    for root in roots:
        n_rules = _list_rules(nodes, root, rules, stack)
        if n_rules == 0:
            for row in range(n):
                x.rows[row] = row
            background_sum += walk(nodes, root, n, x, z, work, sums)
            continue
        count = _find_twins(nodes, rules[:n_rules], x, answers, table, twin)
        background_sum += walk(nodes, root, count, x, z, work, tree_sums)
        for rule in rules[:n_rules]:
            feature = nodes.player[rule]
            if paid[feature] != root:
                paid[feature] = root
                target, source = sums[feature], tree_sums[feature]
                for row in range(n):
                    target[row] += source[twin[row]]
                for row in range(n):
                    source[row] = 0.0
    return background_sum


@inlined
def _list_rules(nodes: Nodes, root: int, rules: np.ndarray, stack: np.ndarray) -> int:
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
def _find_twins(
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
    # A hash table of the latest row for each place. A collision only walks a twin again.
    for place in range(len(table)):
        table[place] = 0
    x.rows[0], twin[0], count = 0, 0, 1
    for row in range(1, x.size):
        place = (answers[row] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(50)
        earlier = np.uint32(table[place])
        is_new = answers[earlier] != answers[row]
        table[place] = twin[row] = np.uint32(row) if is_new else earlier
        x.rows[count] = row
        count += is_new
    return count
