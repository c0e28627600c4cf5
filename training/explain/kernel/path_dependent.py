"""Exact path-dependent values of trees: the work is set up here, and done in `path_walk`."""

from functools import cache
from typing import Any

import numpy as np

from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.explain.kernel.jit import compiled, uncounted
from rashomon_lab.training.explain.kernel.nodes import (
    Grouping,
    Nodes,
    nodes_of,
    player_count,
    without_stumps,
)
from rashomon_lab.training.explain.kernel.path_walk import ALL, STRIPS, Path, start_at_root, walk
from rashomon_lab.training.explain.kernel.pieces import (
    as_values,
    extent,
    line_count,
    share_out,
)
from rashomon_lab.training.explain.kernel.simd import aligned_zeros
from rashomon_lab.training.explain.kernel.strips import (
    STRIP,
)
from rashomon_lab.training.explain.kernel.twins import (
    Twins,
    copy_to_twins,
    find_twins,
    list_rules,
    twins_for,
)
from rashomon_lab.training.explain.trees import Trees


def explain_paths(
    trees: Trees, X: np.ndarray, cores: int, grouping: Grouping | None = None, pairs: bool = False
) -> Attribution:
    """With `pairs` the values are rows by players by players."""
    if trees.cover is None:
        raise NotApplicable("the model does not record how many training rows reached its leaves")
    nodes, p = nodes_of(trees, grouping), player_count(trees, grouping, X)
    roots, constant = without_stumps(trees)
    shares, base = _shares(nodes, roots, np.array(trees.cover, np.float64))
    lines = line_count(p, pairs)

    def piece(part: np.ndarray, rows: slice) -> tuple[np.ndarray, float]:
        n = rows.stop - rows.start
        stride = -(-n // STRIP) * STRIP
        columns = aligned_zeros(2 * X.shape[1] * stride).reshape(2, -1, stride)
        columns[0, :, :n] = X[rows].T
        sums = aligned_zeros(lines * stride).reshape(lines, stride)
        depth, slots = extent(nodes, part, p)
        points = (slots + 1) // 2
        rules, path = (
            _rules(points.max(initial=1)),
            _path(stride, depth + 1, points.max(initial=1), p),
        )
        twins = twins_for(n, depth, sums)
        _walk_all(nodes, shares, part, points, rules, columns, path, twins, sums, pairs or None)
        return sums[:, :n], 0.0

    values = as_values(share_out(piece, nodes, roots, (lines, len(X)), cores)[0], p, pairs)
    return Attribution(values, constant + base, is_exact=True, float32_terms=trees.float32_terms)


@cache
def _rules(most: int) -> np.ndarray:
    """For each count of points, Gauss-Legendre's t and weights between 0 and 1."""
    rules = np.zeros((most + 1, 2, most))
    for count in range(1, most + 1):
        t, weights = np.polynomial.legendre.leggauss(count)
        rules[count, :, :count] = (t + 1) / 2, weights / 2
    return rules


def _path(stride: int, levels: int, points: int, p: int) -> Path:
    return Path(
        first=0,
        strips=STRIPS,
        stride=stride,
        points=int(points),
        t=np.zeros(points),
        weights=np.zeros(points),
        failed_g=np.zeros(points),
        product=aligned_zeros(levels * STRIPS * points * STRIP),
        total=aligned_zeros(levels * STRIPS * points * STRIP),
        passing=np.full(levels * STRIPS, ALL, np.uint32),
        f=np.zeros(levels * points),
        g=np.zeros(levels * points),
        z=np.ones(levels),
        earlier=np.zeros(levels, np.int64),
        latest=np.zeros(p, np.int64),
        players=np.zeros(levels, np.int64),
        factors=np.zeros(4 * points),
    )


@compiled
def _shares(nodes: Nodes, roots: np.ndarray, cover: np.ndarray) -> tuple[np.ndarray, float]:
    """Each node's share of its parent's training rows, and the trees' mean over those rows."""
    shares, means = np.ones(len(cover)), nodes.value.copy()
    splits = np.empty(len(cover), np.int64)
    base = 0.0
    for root in roots:
        splits[0], done, count = root, 0, 1
        while done < count:
            for child in (nodes.left[splits[done]], nodes.right[splits[done]]):
                splits[count] = child
                count += nodes.left[child] >= 0
            done += 1
        for k in range(count - 1, -1, -1):
            node = splits[k]
            left, right = nodes.left[node], nodes.right[node]
            cover[node] = cover[left] + cover[right]
            for child in (left, right):
                shares[child] = cover[child] / cover[node] if cover[node] > 0 else 0.5
            means[node] = shares[left] * means[left] + shares[right] * means[right]
        base += means[root]
    return shares, base


@compiled
def _walk_all(
    nodes: Nodes,
    shares: np.ndarray,
    roots: np.ndarray,
    points: np.ndarray,
    rules: np.ndarray,
    columns: np.ndarray,
    path: Path,
    twins: Twins,
    sums: np.ndarray,
    pairs: bool | None,
) -> None:
    """`columns` has two tables: the rows, and room for those of them that are walked."""
    n = len(twins.of)
    frames = np.empty((len(path.z), 2), np.int64)
    walked, rank = np.empty(n, np.uint32), np.empty(n, np.uint32)
    for k, root in enumerate(roots):
        n_rules, count = list_rules(nodes, root, twins), n
        if n_rules:
            count = find_twins(nodes, n_rules, columns[0], twins, walked)
            _close_up(nodes, n_rules, twins, walked[:count], rank, columns)
        table, target = (columns[1], twins.sums) if n_rules else (columns[0], sums)
        for first in range(0, count, STRIPS * STRIP):
            strips = min(STRIPS, (count - first + STRIP - 1) // STRIP)
            at_root = start_at_root(path, first, strips, points[k], rules[points[k]])
            walk(nodes, shares, root, table, at_root, frames, target, len(path.latest), pairs)
        copy_to_twins(nodes, n_rules, twins, sums, len(path.latest))


@uncounted
def _close_up(
    nodes: Nodes, n_rules: int, twins: Twins, walked: Any, rank: Any, columns: Any
) -> None:
    """Put the rows that are walked side by side in the second table."""
    for k in range(len(walked)):
        rank[walked[k]] = k
    for row in range(len(rank)):
        twins.of[row] = rank[twins.of[row]]
    for k in range(n_rules):
        feature, is_new = nodes.feature[twins.rules[k]], True
        for earlier in range(k):
            is_new &= nodes.feature[twins.rules[earlier]] != feature
        source, target = columns[0, feature], columns[1, feature]
        for row in range(len(walked) * is_new):
            target[row] = source[walked[row]]
