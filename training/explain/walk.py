"""The walk over trees that gives exact interventional Shapley values.

Take an explained row x, a background row z and a leaf of value v. Let B be the features on which x
leaves the path to that leaf, A those on which z does, and a, b their counts. If A and B meet, no
mix of x and z reaches the leaf. Otherwise each feature of A gains v (a-1)! b! / (a+b)! and each of
B loses v a! (b-1)! / (a+b)!. No term exceeds v, so depth costs no accuracy.

Only A and B matter, so rows travel down the tree in groups that share a bit mask of failed
features, and a group is dropped once no group of the other side is disjoint from it. Bits are
numbered along the path ("slots"), so a mask stays short however wide the table is. A leaf makes one
vector over the slots for each explained group and adds it to the group's rows in `pending`; a slot
is paid out to its feature when the walk leaves the node that opened it.

Most of the time would go to mispredicted branches, so loops write first and then advance by a
condition, where they could have tested and skipped.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from rashomon_lab.training.explain.lanes import (
    LANES,
    add_lanes,
    add_where,
    clear_lanes,
    count_bits,
    disjoint,
    lowest_bit,
    pointer,
)

compiled: Any = njit(cache=True, nogil=True, error_model="numpy")
inlined: Any = njit(forceinline=True, error_model="numpy")

WORD = 32
"""Slots in one word of a mask."""


class Nodes(NamedTuple):
    left: Any
    right: Any
    feature: Any
    threshold: Any
    missing_left: Any
    value: Any
    first_edge: Any
    """A node that splits by a set has edges[first_edge[node] : first_edge[node + 1]]."""
    edges: Any


class Side(NamedTuple):
    """The explained or the background rows. Each level of the walk stacks its rows and groups."""

    size: int
    columns: Any
    """One run of `size` values a feature, and a last one to work in."""
    rows: Any
    start: Any
    end: Any
    """Group g is rows[start[g] : end[g]] ..."""
    split: Any
    """... and the node at hand has copied them, left ones first, to the three places from 3 g."""
    masks: Any
    words: tuple[int, ...]
    """Where in `masks` each word begins. A tuple, so that its length is known when compiling."""


class Work(NamedTuple):
    weights: Any
    """(a-1)! b! / (a+b)! at [a, b], and 0 where a is 0."""
    frames: Any
    slot_of: Any
    pending: Any
    """For each eight slots, eight sums a row."""
    vector: Any
    partnered: Any


@inlined
def _pointers(side: Side) -> Side:
    return Side(
        side.size,
        pointer(side.columns),
        pointer(side.rows),
        pointer(side.start),
        pointer(side.end),
        pointer(side.split),
        pointer(side.masks),
        side.words,
    )


@inlined
def goes_left(value: float, threshold: float, missing_left: bool) -> bool:
    return (value <= threshold) | (missing_left & (value != value))


@inlined
def _split(side: Side, first: int, last: int, top: int, slot: int, rule: Any) -> int:
    """Sort each group's rows into left and right, on top of the stack. Returns the new top."""
    column, threshold, missing_left = rule
    rows, word, bit = side.rows, side.words[slot // WORD], 1 << (slot % WORD)
    for group in range(first, last):
        if side.masks[word + group] & bit:
            continue  # It has failed this feature already; nothing here can change that.
        low = top
        top += side.end[group] - side.start[group]
        high = top - 1
        side.split[3 * group] = low
        for place in range(side.start[group], side.end[group]):
            row = rows[place]
            left = goes_left(side.columns[column * side.size + row], threshold, missing_left)
            rows[low] = rows[high] = row
            low += left
            high -= 1 - left
        side.split[3 * group + 1] = low
        side.split[3 * group + 2] = top
    return top


@inlined
def _descend(side: Side, first: int, last: int, slot: int, to_right: int) -> int:
    """Stack the groups of one child from `last` on. Returns their end."""
    word, bit = side.words[slot // WORD], 1 << (slot % WORD)
    top = last
    for group in range(first, last):
        failed = side.masks[word + group] & bit != 0
        follow, stray = 3 * group + to_right, 3 * group + 1 - to_right
        start, end = side.split[follow], side.split[follow + 1]
        _put(side, top, start, end, group)
        top += (end > start) & (not failed)
        whole, part = (
            (side.start[group], side.end[group]),
            (side.split[stray], side.split[stray + 1]),
        )
        start, end = whole if failed else part
        _put(side, top, start, end, group)
        side.masks[word + top] |= bit
        top += end > start
    return top


@inlined
def _put(side: Side, place: int, start: int, end: int, like: int) -> None:
    side.start[place] = start
    side.end[place] = end
    for word in range(len(side.words)):
        side.masks[side.words[word] + place] = side.masks[side.words[word] + like]


@inlined
def _partners(x: Side, group: int, z: Side, first: int, last: int) -> int:
    """Which of up to 64 background groups from `first` on are disjoint from an explained one."""
    bits = -1 if last - first >= 64 else (1 << (last - first)) - 1
    for word in range(len(x.words)):
        bits &= disjoint(z.masks, z.words[word] + first, x.masks[x.words[word] + group])
    return bits


@inlined
def _prune(x: Side, xs: Any, z: Side, zs: Any, partnered: Any) -> tuple[int, int]:
    """Drop the groups of either side that have no partner. Returns the new ends of both."""
    (x_top, x_last), (z_first, z_last) = xs, zs
    batches = (z_last - z_first + 63) >> 6
    for batch in range(batches):
        partnered[batch] = 0
    for group in range(xs[0], x_last):
        found = 0
        for batch in range(batches):
            bits = _partners(x, group, z, z_first + 64 * batch, z_last)
            partnered[batch] |= bits
            found |= bits
        _put(x, x_top, x.start[group], x.end[group], group)
        x_top += found != 0
    z_top = z_first
    for k in range(z_last - z_first):
        _put(z, z_top, z.start[z_first + k], z.end[z_first + k], z_first + k)
        z_top += (partnered[k >> 6] >> (k & 63)) & 1
    return x_top, z_top


@inlined
def _failures(side: Side, group: int) -> int:
    count = 0
    for word in range(len(side.words)):
        count += count_bits(side.masks[side.words[word] + group])
    return count


@inlined
def _add_at_failures(vector: Any, slots: int, side: Side, group: int, value: float) -> None:
    for slot in range(0, slots, LANES):
        mask = side.masks[side.words[slot // WORD] + group]
        add_where(vector, slot, mask >> (slot % WORD), value)


@inlined
def _leaf(x: Side, xs: Any, z: Side, zs: Any, value: float, slots: int, work: Any) -> int:
    """Credit the explained rows with one leaf. Returns how many background rows end in it."""
    weights, stride, pending, vector = work
    for group in range(xs[0], xs[1]):
        for slot in range(0, slots, LANES):
            clear_lanes(vector, slot)
        b = _failures(x, group)
        loss, found = 0.0, 0
        for first in range(zs[0], zs[1], 64):
            bits = _partners(x, group, z, first, zs[1])
            found |= bits
            while bits:
                partner = first + lowest_bit(bits)
                bits &= bits - 1
                a = _failures(z, partner)
                total = value * (z.end[partner] - z.start[partner])
                _add_at_failures(vector, slots, z, partner, total * weights[a * stride + b])
                loss -= total * weights[b * stride + a]
        if found:
            _add_at_failures(vector, slots, x, group, loss)
            for place in range(x.start[group], x.end[group]):
                row = x.rows[place] * LANES
                add_lanes(pending, row, vector, 0)
                for slot in range(LANES, slots, LANES):
                    add_lanes(pending, slot * x.size + row, vector, slot)
    # A group that never failed comes first, since each group's followers precede its strays.
    return z.end[zs[0]] - z.start[zs[0]] if _failures(z, zs[0]) == 0 else 0


@inlined
def _pay_out(x: Side, first: int, last: int, pending: Any, slot: int, out: Any, at: int) -> None:
    lane = slot // LANES * LANES * x.size + slot % LANES
    for place in range(first, last):
        row = x.rows[place]
        out[at + row] += pending[lane + row * LANES]
        pending[lane + row * LANES] = 0.0


@compiled
def _mark_set(edges: np.ndarray, missing_left: bool, columns: np.ndarray, feature: int) -> None:
    """Turn a split by a set into one at 0.5 on the working column."""
    for row in range(columns.shape[1]):
        value = max(columns[feature, row], -np.finfo(np.float64).max)
        inside = missing_left if np.isnan(value) else np.searchsorted(edges, value) % 2 == 1
        columns[-1, row] = 0.0 if inside else 1.0


@inlined
def _rule(nodes: Nodes, node: int, x_columns: np.ndarray, z_columns: np.ndarray) -> Any:
    first, last = nodes.first_edge[node], nodes.first_edge[node + 1]
    feature, missing_left = np.int64(nodes.feature[node]), nodes.missing_left[node]
    if first == last:
        return feature, nodes.threshold[node], missing_left
    _mark_set(nodes.edges[first:last], missing_left, x_columns, feature)
    _mark_set(nodes.edges[first:last], missing_left, z_columns, feature)
    return len(x_columns) - 1, 0.5, False


@inlined
def _push(frames: np.ndarray, level: int, frame: tuple[int, ...]) -> None:
    for k in range(len(frame)):
        frames[level, k] = frame[k]


@compiled
def walk(
    nodes: Nodes, root: int, count: int, xs: Side, zs: Side, work: Work, sums: np.ndarray
) -> float:
    """Add one tree's values, summed over the background, to `sums` (features by rows).

    Explains the first `count` rows of `xs.rows`, and returns the tree's sum over the background.
    """
    x, z, out = _pointers(xs), _pointers(zs), pointer(sums)
    frames, slot_of, pending = work.frames, pointer(work.slot_of), pointer(work.pending)
    leaf_work = (pointer(work.weights), len(work.weights), pending, pointer(work.vector))
    x.end[0], z.end[0] = count, z.size
    background_sum = 0.0

    # A frame is a node, how many of its children are done, the slots in use above it, each side's
    # groups, and the height of each side's stack of rows before the node and after it.
    level = 0
    _push(frames, 0, (root, 0, 0, 0, 1, 0, 1, count, 0, z.size, 0))
    while level >= 0:
        frame = frames[level]
        node, done, slots, x_first, x_last, z_first, z_last, x_base, x_top, z_base, z_top = frame
        feature = nodes.feature[node]
        if slot_of[feature] < 0:
            slot_of[feature] = slots
        slot = slot_of[feature]
        if done == 0:
            rule = _rule(nodes, node, xs.columns, zs.columns)
            frame[8] = x_top = _split(x, x_first, x_last, x_base, slot, rule)
            frame[10] = z_top = _split(z, z_first, z_last, z_base, slot, rule)
        elif done == 2:
            if slot == slots:
                # No group had failed a new feature, so the split copied every live row.
                _pay_out(x, x_base, x_top, pending, slot, out, feature * x.size)
                slot_of[feature] = -1
            level -= 1
            continue
        frame[1] += 1

        child = np.int64(nodes.right[node] if done else nodes.left[node])
        slots = max(slots, slot + 1)
        x_groups = (x_last, _descend(x, x_first, x_last, slot, done))
        z_groups = (z_last, _descend(z, z_first, z_last, slot, done))
        if nodes.left[child] < 0:
            value = nodes.value[child]
            background_sum += value * _leaf(x, x_groups, z, z_groups, value, slots, leaf_work)
            continue
        x_end, z_end = _prune(x, x_groups, z, z_groups, pointer(work.partnered))
        if x_end > x_last:
            level += 1
            _push(
                frames, level, (child, 0, slots, x_last, x_end, z_last, z_end, x_top, 0, z_top, 0)
            )
    return background_sum
