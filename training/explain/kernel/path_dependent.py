"""Exact path-dependent Shapley values of trees, and those of pairs, accurate at any depth.

A feature that is left out sends a row down both branches, by their shares of the training rows. On
the path to a leaf of value v, let z be the product of a feature's shares, and o be 1 if the row
passes all its splits and else 0. With f = z (1 - t) + o t and g = (o - z) / f for each feature,

    the leaf gives feature i   v ∫ g_i Π f dt,   and the pair i, j   v ∫ g_i g_j Π f dt,

for t from 0 to 1. These are polynomials, so Gauss-Legendre quadrature on half as many points as the
path has features is exact. Every f lies between 0 and 1, so no term grows with the depth.

Π f is carried down the tree and its sum over the leaves back up, and each edge is credited with
that sum times the change that it makes in g. An edge treats a row in one of three ways, as it
passes, fails or has failed before, so rows need no groups here and go through in strips of 32.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.attribution import Attribution, NotApplicable
from rashomon_lab.training.explain.kernel.jit import compiled, inlined, uncounted
from rashomon_lab.training.explain.kernel.nodes import (
    Grouping,
    Nodes,
    has_set,
    is_in_set,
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
from rashomon_lab.training.explain.kernel.simd import aligned_zeros, pointer
from rashomon_lab.training.explain.kernel.strips import (
    STRIP,
    at_most,
    filled,
    load,
    plus,
    store,
    times,
    where,
)
from rashomon_lab.training.explain.trees import Trees

BLOCK = 8 * STRIP
"""Rows that go through a tree together. They share the work on each edge's own numbers."""
ALL = 0xFFFFFFFF


class Path(NamedTuple):
    """The state of the walk. Level 0 is the root, and level k is the end of the k-th edge."""

    strips: int
    points: int
    t: Any
    weights: Any
    product: Any
    """Π f, by level, strip, point and row."""
    total: Any
    """The sum of v Π f over the leaves below that are done, likewise."""
    passing: Any
    """By level and strip, the bits of the rows that pass the edge and its player's earlier ones."""
    f: Any
    g: Any
    """By level and point, those of the edge's player, for a row that is passing."""
    z: Any
    earlier: Any
    """By level, that of the player's last edge before, or 0."""
    latest: Any
    """By player, the level of its last edge, or 0."""
    players: Any
    """By level."""
    factors: Any
    """By point: what an edge does to a row that passes it, and then to one that fails it."""


def explain_paths(
    trees: Trees, X: np.ndarray, cores: int, grouping: Grouping | None = None, pairs: bool = False
) -> Attribution:
    """With `pairs` the values are rows by players by players."""
    if trees.cover is None:
        raise NotApplicable("the model does not record how many training rows reached its leaves")
    nodes, p = nodes_of(trees, grouping), player_count(trees, grouping, X)
    roots, constant = without_stumps(trees)
    shares, base = _shares(nodes, roots, np.array(trees.cover, np.float64))
    extents = np.array([extent(nodes, roots[k : k + 1], p) for k in range(len(roots))], np.int64)
    depth, slots = extents.reshape(-1, 2).T
    points = (slots + 1) // 2
    rules = np.zeros((points.max(initial=1) + 1, 2, points.max(initial=1)))
    for count in set(points.tolist()):
        rules[count, :, :count] = _quadrature(count)
    count = p + pair_count(p) * pairs

    def piece(part: np.ndarray, rows: slice) -> tuple[np.ndarray, float]:
        n = rows.stop - rows.start
        strips = -(-n // STRIP)
        columns = aligned_zeros(X.shape[1] * strips * STRIP).reshape(X.shape[1], -1)
        columns[:, :n] = X[rows].T
        sums = aligned_zeros(count * strips * STRIP).reshape(count, -1)
        path = _path(strips, depth.max(initial=0) + 1, rules.shape[2], p)
        _walk_all(
            nodes, shares, roots[part], points[part], rules, columns, path, sums, pairs or None
        )
        return sums[:, :n], 0.0

    most_parts = worthwhile_parts(nodes, count) if len(X) <= 4 * BLOCK else 1
    sums, _ = share_out(piece, np.arange(len(roots)), len(X), BLOCK, most_parts, cores)
    values = as_matrices(sums[:p].T, sums[p:]) if pairs else sums.T
    return Attribution(values, constant + base, is_exact=True, float32_terms=trees.float32_terms)


@cache
def _quadrature(count: int) -> np.ndarray:
    t, weights = np.polynomial.legendre.leggauss(count)
    return np.array([(t + 1) / 2, weights / 2])


def _path(strips: int, levels: int, points: int, p: int) -> Path:
    product, total = (aligned_zeros(levels * strips * points * STRIP) for _ in range(2))
    (f, g), (earlier, players) = np.zeros((2, levels * points)), np.zeros((2, levels), np.int64)
    passing, z, latest = (
        np.full(levels * strips, ALL, np.uint32),
        np.ones(levels),
        np.zeros(p, np.int64),
    )
    t, weights = np.zeros((2, points))
    factors = np.zeros(2 * points)
    return Path(
        strips,
        points,
        t,
        weights,
        product,
        total,
        passing,
        f,
        g,
        z,
        earlier,
        latest,
        players,
        factors,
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
    sums: np.ndarray,
    pairs: bool | None,
) -> None:
    """Add to `sums`: the players by rows, and after them the pairs unless `pairs` is None."""
    frames = np.empty((len(path.z), 2), np.int64)
    for k in range(len(roots)):
        _walk(
            nodes, shares, roots[k], points[k], rules[points[k]], columns, path, frames, sums, pairs
        )


@uncounted
def _walk(
    nodes: Nodes,
    shares: np.ndarray,
    root: int,
    points: int,
    rule: np.ndarray,
    columns: np.ndarray,
    arrays: Path,
    frames: np.ndarray,
    sums: np.ndarray,
    pairs: bool | None,
) -> None:
    path, out, p = _start(arrays, points, rule), pointer(sums), len(arrays.latest)
    level, frames[0, 0], frames[0, 1] = 0, root, 0
    while level or frames[0, 1] < 2:
        node, done = frames[level, 0], frames[level, 1]
        if nodes.left[node] < 0 or done == 2:
            _credit_edge(path, level, out, p, pairs)
            path.latest[path.players[level]] = path.earlier[level]
            level -= 1
            continue
        child = nodes.right[node] if done else nodes.left[node]
        frames[level, 1] += 1
        level += 1
        frames[level, 0], frames[level, 1] = child, 0
        _route(path, level, nodes, node, done, columns)
        _descend(path, level, shares[child], nodes.left[child] < 0, nodes.value[child])


@inlined
def _start(path: Path, points: int, rule: np.ndarray) -> Path:
    """The same as pointers, at the root of a tree that needs this many points."""
    for q in range(points):
        path.t[q], path.weights[q], path.f[q], path.g[q] = rule[0, q], rule[1, q], 1.0, 0.0
    for i in range(path.strips * points * STRIP):
        path.product[i] = 1.0
    return Path(
        path.strips,
        points,
        *(pointer(path.t), pointer(path.weights), pointer(path.product), pointer(path.total)),
        *(pointer(path.passing), pointer(path.f), pointer(path.g), pointer(path.z)),
        *(
            pointer(path.earlier),
            pointer(path.latest),
            pointer(path.players),
            pointer(path.factors),
        ),
    )


@inlined
def _route(path: Path, level: int, nodes: Nodes, node: int, to_right: int, columns: Any) -> None:
    """Note the player of the edge from `node` to this level, and the rows that pass."""
    player, feature = nodes.player[node], np.intp(nodes.feature[node])
    earlier = path.earlier[level] = path.latest[player]
    path.latest[player], path.players[level] = level, player
    values, start = pointer(columns), feature * path.strips * STRIP
    for strip in range(path.strips):
        before, here = path.passing[earlier * path.strips + strip], level * path.strips + strip
        if to_right:  # The level still holds those that went left.
            left = path.passing[here]
        elif has_set(nodes, node):
            left = np.uint32(0)
            for row in range(STRIP):
                is_in = is_in_set(nodes, node, values[start + strip * STRIP + row])
                left = np.uint32(left | is_in << row)
        else:
            rows = load(values, start + strip * STRIP)
            left = at_most(rows, nodes.threshold[node], nodes.missing_left[node])
        path.passing[here] = before & (left ^ np.uint32(ALL * to_right))


@inlined
def _descend(path: Path, level: int, share: float, is_leaf: bool, value: float) -> None:
    """Carry Π f over the edge to this level. At a leaf it becomes the total."""
    points, earlier, scale = path.points, path.earlier[level], value if is_leaf else 1.0
    z = path.z[level] = path.z[earlier] * share
    for q in range(points):
        t, ratio = path.t[q], scale / path.f[earlier * points + q]
        f = path.f[level * points + q] = z * (1 - t) + t
        path.g[level * points + q] = (1 - z) / f
        path.factors[2 * q], path.factors[2 * q + 1] = f * ratio, z * (1 - t) * ratio
    size, target = path.strips * points * STRIP, path.total if is_leaf else path.product
    for strip in range(path.strips):
        before, passes = _bits(path, earlier, strip), _bits(path, level, strip)
        for q in range(points):
            at = level * size + (strip * points + q) * STRIP
            factor = where(before, path.factors[2 * q + 1], filled(share * scale))
            factor = where(passes, path.factors[2 * q], factor)
            store(target, at, times(load(path.product, at - size), factor))
            if not is_leaf:
                store(path.total, at, filled(0.0))


@inlined
def _credit_edge(path: Path, level: int, out: Any, p: int, pairs: bool | None) -> None:
    """Credit the edge to this level with the leaves below it, and add those to its parent's."""
    points, earlier, player = path.points, path.earlier[level], path.players[level]
    for q in range(points):
        weight, before = path.weights[q], path.g[earlier * points + q]
        path.factors[2 * q] = weight * (path.g[level * points + q] - before)
        path.factors[2 * q + 1] = weight * (-1 / (1 - path.t[q]) - before)
    size = path.strips * points * STRIP
    for strip in range(path.strips):
        was_passing, passes = _bits(path, earlier, strip), _bits(path, level, strip)
        first, gain = level * size + strip * points * STRIP, filled(0.0)
        for q in range(points):
            at = first + q * STRIP
            total = load(path.total, at)
            store(path.total, at - size, plus(load(path.total, at - size), total))
            change = where(was_passing, path.factors[2 * q + 1], filled(0.0))
            term = times(total, where(passes, path.factors[2 * q], change))
            gain = plus(gain, term)
            if pairs is not None:
                store(path.total, at, term)
        _add(out, (player * path.strips + strip) * STRIP, gain)
    if pairs is not None:
        _credit_pairs(path, level, out, p)


@inlined
def _credit_pairs(path: Path, level: int, out: Any, p: int) -> None:
    """The edge changes g_i g_j for each other player j above it. `total` holds its terms."""
    points = path.points
    for q in range(points):
        path.factors[q] = -1 / (1 - path.t[q])
    for other in range(1, level):
        if path.latest[path.players[other]] != other:
            continue
        line = p + pair_index(path.players[level], path.players[other])
        for strip in range(path.strips):
            passes, gain = _bits(path, other, strip), filled(0.0)
            first = (level * path.strips + strip) * points * STRIP
            for q in range(points):
                g = where(passes, path.g[other * points + q], filled(path.factors[q]))
                gain = plus(gain, times(load(path.total, first + q * STRIP), g))
            _add(out, (line * path.strips + strip) * STRIP, gain)


@inlined
def _bits(path: Path, level: int, strip: int) -> int:
    return path.passing[level * path.strips + strip]


@inlined
def _add(target: Any, at: int, strip: Any) -> None:
    store(target, at, plus(load(target, at), strip))
