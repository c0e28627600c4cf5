"""The walk that gives exact path-dependent Shapley values and pairs, accurate at any depth.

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

from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.kernel.jit import inlined, uncounted
from rashomon_lab.training.explain.kernel.nodes import (
    Nodes,
    has_set,
    is_in_set,
)
from rashomon_lab.training.explain.kernel.pieces import (
    pair_line,
)
from rashomon_lab.training.explain.kernel.simd import after, pointer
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

STRIPS = 4
"""How many go through a tree together, and share the work on each edge's own numbers."""
ALL = 0xFFFFFFFF


class Path(NamedTuple):
    """The state of the walk. Level 0 is the root, and level k is the end of the k-th edge."""

    first: int
    strips: int
    """The rows at hand are so many strips from `first` on."""
    stride: int
    """The length of a column, and of a line of the sums."""
    points: int
    t: Any
    weights: Any
    failed_g: Any
    """By point, g for a row that has failed a player, which does not depend on z."""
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
    """By point, what an edge does to Π f and to g, for a row that passes and one that fails."""


@uncounted
def walk(
    nodes: Nodes,
    shares: np.ndarray,
    root: int,
    columns: np.ndarray,
    path: Path,
    frames: np.ndarray,
    sums: np.ndarray,
    p: int,
    pairs: bool | None,
) -> None:
    level, frames[0, 0], frames[0, 1] = 0, root, 0
    while level or frames[0, 1] < 2:
        node, done, value = frames[level, 0], frames[level, 1], 1.0
        if done < 2:
            child = nodes.right[node] if done else nodes.left[node]
            frames[level, 1] += 1
            level += 1
            _route(path, level, nodes, node, done, columns)
            value = nodes.value[child] if nodes.left[child] < 0 else 1.0
            _weigh(path, level, shares[child], value)
            value *= shares[child]
            if nodes.left[child] >= 0:
                frames[level, 0], frames[level, 1] = child, 0
                _descend(path, level, value)
                continue
        _credit_edge(path, level, done < 2, value, pointer(sums), pairs)
        if pairs is not None:
            _credit_pairs(path, level, pointer(sums), p)
        path.latest[path.players[level]] = path.earlier[level]
        level -= 1


@uncounted
def start_at_root(path: Path, first: int, strips: int, points: int, rule: np.ndarray) -> Path:
    """The same as pointers, at the root of a tree that needs this many points."""
    for q in range(points):
        path.t[q], path.weights[q], path.f[q], path.g[q] = rule[0, q], rule[1, q], 1.0, 0.0
        path.failed_g[q] = -1 / (1 - path.t[q])
    for i in range(strips * points * STRIP):
        path.product[i] = 1.0
    return Path(
        *(first, strips, path.stride, points),
        *(pointer(path.t), pointer(path.weights), pointer(path.failed_g)),
        *(pointer(path.product), pointer(path.total)),
        *(pointer(path.passing), pointer(path.f), pointer(path.g), pointer(path.z)),
        *(pointer(path.earlier), pointer(path.latest), pointer(path.players)),
        pointer(path.factors),
    )


@inlined
def _route(path: Path, level: int, nodes: Nodes, node: int, to_right: int, columns: Any) -> None:
    """Note the player of the edge from `node` to this level, and the rows that pass."""
    player, feature = nodes.player[node], np.intp(nodes.feature[node])
    earlier = path.earlier[level] = path.latest[player]
    path.latest[player], path.players[level] = level, player
    values, start = pointer(columns), feature * path.stride + path.first
    for strip in range(path.strips):
        before, here = _bits(path, earlier, strip), level * STRIPS + strip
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
def _weigh(path: Path, level: int, share: float, value: float) -> None:
    """Work out f and g at this level, and the factors that take Π f there, times `value`."""
    points, earlier = path.points, path.earlier[level]
    z = path.z[level] = path.z[earlier] * share
    q = 0
    while q < points:
        t, ratio = path.t[q], value / path.f[earlier * points + q]
        f = path.f[level * points + q] = z * (1 - t) + t
        path.g[level * points + q] = (1 - z) / f
        path.factors[4 * q], path.factors[4 * q + 1] = f * ratio, z * (1 - t) * ratio
        q = after(q)


@inlined
def _carried(path: Path, at: int, q: int, bits: Any, if_failed_before: float) -> Any:
    """The strip of Π f at `at`, carried over the edge that was weighed last."""
    factor = where(bits[0], path.factors[4 * q + 1], filled(if_failed_before))
    return times(load(path.product, at), where(bits[1], path.factors[4 * q], factor))


@inlined
def _descend(path: Path, level: int, share: float) -> None:
    size = STRIPS * path.points * STRIP
    for strip in range(path.strips):
        bits, q = (_bits(path, path.earlier[level], strip), _bits(path, level, strip)), 0
        while q < path.points:
            at = level * size + (strip * path.points + q) * STRIP
            store(path.product, at, _carried(path, at - size, q, bits, share))
            store(path.total, at, filled(0.0))
            q = after(q)


@inlined
def _credit_edge(
    path: Path, level: int, is_leaf: bool, value: float, out: Any, pairs: bool | None
) -> None:
    """Credit the edge to this level with the leaves below it, and add those to its parent's."""
    points, earlier, q = path.points, path.earlier[level], 0
    while q < points:
        weight, before = path.weights[q], path.g[earlier * points + q]
        path.factors[4 * q + 2] = weight * (path.g[level * points + q] - before)
        path.factors[4 * q + 3] = weight * (path.failed_g[q] - before)
        q = after(q)
    size = STRIPS * points * STRIP
    for strip in range(path.strips):
        bits, gain, q = (_bits(path, earlier, strip), _bits(path, level, strip)), filled(0.0), 0
        while q < points:
            at = level * size + (strip * points + q) * STRIP
            total = _carried(path, at - size, q, bits, value) if is_leaf else load(path.total, at)
            store(path.total, at - size, plus(load(path.total, at - size), total))
            change = where(bits[0], path.factors[4 * q + 3], filled(0.0))
            term = times(total, where(bits[1], path.factors[4 * q + 2], change))
            gain, q = plus(gain, term), after(q)
            if pairs is not None:
                store(path.total, at, term)
        _add(out, path.players[level] * path.stride + path.first + strip * STRIP, gain)


@inlined
def _credit_pairs(path: Path, level: int, out: Any, p: int) -> None:
    """The edge changes g_i g_j for each other player j above it. `total` holds its terms."""
    points = path.points
    for other in range(1, level):
        if path.latest[path.players[other]] != other:
            continue
        line = pair_line(path.players[level], path.players[other], p)
        for strip in range(path.strips):
            passes, gain, q = _bits(path, other, strip), filled(0.0), 0
            while q < points:
                g = where(passes, path.g[other * points + q], filled(path.failed_g[q]))
                term = load(path.total, ((level * STRIPS + strip) * points + q) * STRIP)
                gain, q = plus(gain, times(term, g)), after(q)
            _add(out, line * path.stride + path.first + strip * STRIP, gain)


@inlined
def _bits(path: Path, level: int, strip: int) -> int:
    return path.passing[level * STRIPS + strip]


@inlined
def _add(target: Any, at: int, strip: Any) -> None:
    store(target, at, plus(load(target, at), strip))
