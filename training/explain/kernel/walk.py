"""The walk over a tree that gives exact interventional Shapley values.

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

from rashomon_lab.training.explain.kernel.jit import inlined, uncounted
from rashomon_lab.training.explain.kernel.nodes import Nodes, has_set, is_in_set
from rashomon_lab.training.explain.kernel.simd import (
    LANES,
    add_lanes,
    after,
    count_bits,
    disjoint,
    lowest_bit,
    plus_where,
    pointer,
    zero_lanes,
)

WORD = 32
"""Slots in one word of a mask."""


class Side(NamedTuple):
    """The explained or the background rows. Each level of the walk stacks its rows and groups."""

    size: int
    columns: Any
    """One run of `size` values a feature, and a last one to work in."""
    lowered: int
    """How many runs further on the same columns stand, with minus infinity for missing values."""
    rows: Any
    start: Any
    end: Any
    """Group g is rows[start[g] : end[g]]."""
    masks: Any
    words: tuple[int, ...]
    """Where in `masks` each word begins. A tuple, so that its length is known when compiling."""
    right: int
    """Where in `masks` those on the way to the right child begin, after those to the left."""


class Work(NamedTuple):
    weights: Any
    """(a-1)! b! / (a+b)! at [a, b], and 0 where a is 0."""
    frames: Any
    slot_of: Any
    pending: Any
    """For each eight slots, eight sums a row."""
    live: Any
    partners: Any


@inlined
def _pointers(side: Side) -> Side:
    arrays = pointer(side.rows), pointer(side.start), pointer(side.end), pointer(side.masks)
    return Side(side.size, pointer(side.columns), side.lowered, *arrays, side.words, side.right)


@inlined
def _split(side: Side, live: Any, count: int, way: int, tops: Any, slot: int, rule: Any) -> Any:
    """Stack the parts of the live groups, with a mask for each child. Returns the new tops."""
    (top, row_top), (column, threshold, is_lowered) = tops, rule
    column = (column + is_lowered * side.lowered) * side.size
    rows, word, bit = side.rows, side.words[slot // WORD], 1 << (slot % WORD)
    for k in range(count):
        group = live[k]
        start, end, source = np.intp(side.start[group]), np.intp(side.end[group]), way + group
        if side.masks[word + source] & bit:  # It has failed this feature, whichever way it goes.
            _put(side, top, start, end, source)
            top += 1
            continue
        low = first = row_top
        row_top += end - start
        high = row_top - 1
        while start < end:
            rows[low] = rows[high] = row = rows[start]
            left = side.columns[column + row] <= threshold
            low, high, start = low + left, high + left - 1, after(start)
        _put(side, top, first, low, source)
        side.masks[word + side.right + top] |= bit
        top += low > first
        _put(side, top, low, row_top, source)
        side.masks[word + top] |= bit
        top += row_top > low
    return top, row_top


@inlined
def _put(side: Side, group: int, start: int, end: int, source: int) -> None:
    side.start[group], side.end[group] = start, end
    for word in range(len(side.words)):
        masks, at = side.masks, side.words[word]
        masks[at + group] = masks[at + side.right + group] = masks[at + source]


@inlined
def _match(x: Side, xs: Any, z: Side, zs: Any, to_right: int, live: Any, partners: Any) -> Any:
    """List the explained groups that have partners among up to 64 background groups.

    Returns their count, and the bits of the background groups that have one.
    """
    size, x_way, z_way = zs[1] - zs[0], to_right * x.right, to_right * z.right
    count, partnered, group = 0, 0, xs[0]
    every = -1 if size >= 64 else (1 << size) - 1
    while group < xs[1]:
        bits = every
        for word in range(len(x.words)):
            mask = x.masks[x.words[word] + x_way + group]
            bits &= disjoint(z.masks, z.words[word] + z_way + zs[0], mask)
        live[count], partners[count] = group, bits
        count, partnered, group = count + (bits != 0), partnered | bits, after(group)
    return count, partnered


@inlined
def _prune(x: Side, xs: Any, z: Side, zs: Any, to_right: int, live: Any, partners: Any) -> Any:
    """List the groups that have a partner, in each of the two `live`. Returns their counts."""
    x_live, z_live, marks = live
    x_count = z_count = 0
    is_batched = zs[1] - zs[0] > 64
    for first in range(zs[0], zs[1], 64):
        x_count, bits = _match(x, xs, z, (first, zs[1]), to_right, x_live, partners)
        while bits:
            z_live[z_count] = first + lowest_bit(bits)
            z_count, bits = z_count + 1, bits & (bits - 1)
        for k in range(x_count * is_batched):
            marks[x_live[k] - xs[0]] = 1
    if is_batched:
        x_count = 0
        for k in range(xs[1] - xs[0]):
            x_live[x_count] = xs[0] + k
            x_count, marks[k] = x_count + marks[k], 0
    return x_count, z_count


@inlined
def _failures(side: Side, at: int) -> int:
    count = 0
    for word in range(len(side.words)):
        count += count_bits(side.masks[side.words[word] + at])
    return count


@inlined
def _credit(x: Side, z: Side, at: Any, count: int, value: float, slots: Any, work: Any) -> None:
    """Credit the matched groups with a leaf, on sixteen slots from the first of `slots` on."""
    (x_way, z_way, z_first), (slot, n_slots) = at, slots
    weights, stride, pending, live, partners = work
    x_word, z_word, shift = x.words[slot // WORD], z.words[slot // WORD], slot % WORD
    for k in range(count):
        group, bits = live[k], partners[k]
        b = _failures(x, x_way + group)
        low, high, loss = zero_lanes(), zero_lanes(), 0.0
        while bits:
            partner, bits = z_first + lowest_bit(bits), bits & (bits - 1)
            a, mask = _failures(z, z_way + partner), z.masks[z_word + z_way + partner] >> shift
            total = value * (z.end[partner] - z.start[partner])
            gain = total * weights[a * stride + b]
            low, high = plus_where(low, mask, gain), plus_where(high, mask >> LANES, gain)
            loss -= total * weights[b * stride + a]
        mask = x.masks[x_word + x_way + group] >> shift
        low, high = plus_where(low, mask, loss), plus_where(high, mask >> LANES, loss)
        place, end = np.intp(x.start[group]), np.intp(x.end[group])
        while place < end:
            row = slot * x.size + x.rows[place] * LANES
            add_lanes(pending, row, low)
            if slot + LANES < n_slots:
                add_lanes(pending, row + LANES * x.size, high)
            place = after(place)


@inlined
def _leaf(x: Side, xs: Any, z: Side, zs: Any, to_right: int, leaf: Any, work: Any) -> float:
    """Credit the explained rows with a leaf. Returns its sum over the background."""
    (value, slots), z_way = leaf, to_right * z.right
    arrived = 0
    for first in range(zs[0], zs[1], 64):
        count, _ = _match(x, xs, z, (first, zs[1]), to_right, work[3], work[4])
        for slot in range(0, slots, 2 * LANES):
            _credit(x, z, (to_right * x.right, z_way, first), count, value, (slot, slots), work)
    for group in range(zs[0], zs[1]):
        arrived += (z.end[group] - z.start[group]) * (_failures(z, z_way + group) == 0)
    return value * arrived


@inlined
def _pay_out(x: Side, place: int, end: int, pending: Any, slot: int, out: Any, at: int) -> None:
    lane = slot // LANES * LANES * x.size + slot % LANES
    while place < end:
        row = x.rows[place]
        out[at + row] += pending[lane + row * LANES]
        pending[lane + row * LANES], place = 0.0, after(place)


@inlined
def _mark_set(side: Side, nodes: Nodes, node: int) -> None:
    """Turn a split by a set into one at 0.5 on the working column."""
    for row in range(side.size):
        side.columns[-1, row] = not is_in_set(nodes, node, side.columns[nodes.feature[node], row])


@inlined
def _push(frames: Any, level: int, frame: tuple[int, ...]) -> None:
    for k in range(len(frame)):
        frames[level, k] = frame[k]


@uncounted
def walk(
    nodes: Nodes, root: int, count: int, xs: Side, zs: Side, work: Work, sums: np.ndarray
) -> float:
    """Add one tree's values, summed over the background, to `sums` (features by rows).

    Explains the first `count` rows of `xs.rows`, and returns the tree's sum over the background.
    """
    x, z, out = _pointers(xs), _pointers(zs), pointer(sums)
    frames, slot_of, pending = work.frames, pointer(work.slot_of), pointer(work.pending)
    live, partners = (
        (pointer(work.live[0]), pointer(work.live[1]), pointer(work.live[2])),
        pointer(work.partners),
    )
    leaf_work = (pointer(work.weights), len(work.weights), pending, live[0], partners)
    x.end[0], z.end[0], background_sum = count, z.size, 0.0

    # A frame is a split node: how many of its children are done, the slots in use with it, whether
    # it opened one, each side's groups, the explained rows that it stacked, and the top of z's.
    level = 0
    _push(frames, 0, (-1, 0, 0, 0, 0, 1, 0, 1, 0, count, z.size))
    while level or not frames[0, 1]:
        node, done, slots, opened, x_first, x_last, z_first, z_last, x_base, x_top, z_top = frames[
            level
        ]
        if done == 2:
            if opened:  # No group had failed a new feature, so the split stacked every live row.
                player = np.intp(nodes.player[node])
                _pay_out(x, x_base, x_top, pending, slots - 1, out, player * x.size)
                slot_of[player] = -1
            level -= 1
            continue
        frames[level, 1] += 1
        child = root if node < 0 else nodes.right[node] if done else nodes.left[node]
        x_groups, z_groups = (x_first, x_last), (z_first, z_last)
        if nodes.left[child] < 0:
            leaf = (nodes.value[child], slots)
            background_sum += _leaf(x, x_groups, z, z_groups, done, leaf, leaf_work)
            continue
        x_count, z_count = _prune(x, x_groups, z, z_groups, done, live, partners)
        if not x_count:
            continue

        feature, player = np.intp(nodes.feature[child]), np.intp(nodes.player[child])
        opened = np.intp(slot_of[player] < 0)
        slot = slot_of[player] = slots if opened else slot_of[player]
        rule: Any = (feature, nodes.threshold[child], nodes.missing_left[child])
        x_rule = z_rule = rule
        if has_set(nodes, child):
            _mark_set(xs, nodes, child)
            _mark_set(zs, nodes, child)
            x_rule, z_rule = (len(xs.columns) - 1, 0.5, False), (len(zs.columns) - 1, 0.5, False)
        x_end, x_rows = _split(x, live[0], x_count, done * x.right, (x_last, x_top), slot, x_rule)
        z_end, z_rows = _split(z, live[1], z_count, done * z.right, (z_last, z_top), slot, z_rule)
        level += 1
        groups = (x_last, x_end, z_last, z_end)
        _push(frames, level, (child, 0, slots + opened, opened, *groups, x_top, x_rows, z_rows))
    return background_sum
