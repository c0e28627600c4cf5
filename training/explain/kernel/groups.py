"""Rows in groups that have failed the same features, and which groups can reach a node together.

Most of the time would go to mispredicted branches, so loops write first and then advance by a
condition, where they could have tested and skipped.
"""

from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.kernel.jit import inlined
from rashomon_lab.training.explain.kernel.nodes import Nodes, is_in_set
from rashomon_lab.training.explain.kernel.simd import (
    after,
    count_bits,
    disjoint,
    load_masks,
    lowest_bit,
    pointer,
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


def side_of(X: np.ndarray, depth: int, words: int) -> Side:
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


@inlined
def pointers(side: Side) -> Side:
    arrays = pointer(side.rows), pointer(side.start), pointer(side.end), pointer(side.masks)
    return Side(side.size, pointer(side.columns), side.lowered, *arrays, side.words, side.right)


@inlined
def split(side: Side, live: Any, count: int, way: int, tops: Any, slot: int, rule: Any) -> Any:
    """Stack the parts of the live groups, with a mask for each child. Returns the new tops."""
    (top, row_top), (column, threshold, is_lowered) = tops, rule
    column = (column + is_lowered * side.lowered) * side.size
    rows, word, bit = side.rows, side.words[slot // WORD], 1 << (slot % WORD)
    undecided = 0
    for k in range(count):  # A group that has failed this feature stays whole on both ways.
        group = live[undecided] = live[k]
        has_failed = side.masks[word + way + group] & bit != 0
        _put(side, top, side.start[group], side.end[group], way + group, (word, 0, 0))
        top, undecided = top + has_failed, undecided + 1 - has_failed
    for k in range(undecided):
        group = live[k]
        start, end, source = np.intp(side.start[group]), np.intp(side.end[group]), way + group
        low = first = row_top
        row_top += end - start
        high = row_top - 1
        while start < end:
            rows[low] = rows[high] = row = rows[start]
            left = side.columns[column + row] <= threshold
            low, high, start = low + left, high + left - 1, after(start)
        _put(side, top, first, low, source, (word, 0, bit))
        top += low > first
        _put(side, top, low, row_top, source, (word, bit, 0))
        top += row_top > low
    return top, row_top


@inlined
def _put(side: Side, group: int, start: int, end: int, source: int, failing: Any) -> None:
    """Stack a group with the masks at `source`, and in one word a bit more to the left or right."""
    failing_word, left_bit, right_bit = failing
    for word in range(len(side.words)):
        at = side.words[word]
        mask, is_that_word = side.masks[at + source], at == failing_word
        side.masks[at + group] = mask | left_bit * is_that_word
        side.masks[at + side.right + group] = mask | right_bit * is_that_word
    side.start[group], side.end[group] = start, end


@inlined
def match(x: Side, xs: Any, z: Side, zs: Any, to_right: int, live: Any, partners: Any) -> Any:
    """List the explained groups that have partners among up to 64 background groups.

    Returns their count, and the bits of the background groups that have one.
    """
    size, x_way, z_way = zs[1] - zs[0], to_right * x.right, to_right * z.right
    count, partnered, group = 0, 0, xs[0]
    every = -1 if size >= 64 else (1 << size) - 1
    first_word = load_masks(z.masks, z_way + zs[0])  # Most paths need no other.
    while group < xs[1]:
        bits = every & disjoint(first_word, x.masks[x_way + group])
        for word in range(1, len(x.words)):
            many = load_masks(z.masks, z.words[word] + z_way + zs[0])
            bits &= disjoint(many, x.masks[x.words[word] + x_way + group])
        live[count], partners[count] = group, bits
        count, partnered, group = count + (bits != 0), partnered | bits, after(group)
    return count, partnered


@inlined
def prune(x: Side, xs: Any, z: Side, zs: Any, to_right: int, live: Any, partners: Any) -> Any:
    """List the groups that have a partner, in each of the two `live`. Returns their counts."""
    x_live, z_live, marks = live
    x_count = z_count = 0
    is_batched = zs[1] - zs[0] > 64
    for first in range(zs[0], zs[1], 64):
        x_count, bits = match(x, xs, z, (first, zs[1]), to_right, x_live, partners)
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
def failures(side: Side, at: int) -> int:
    count = 0
    for word in range(len(side.words)):
        count += count_bits(side.masks[side.words[word] + at])
    return count


@inlined
def mark_set(side: Side, nodes: Nodes, node: int) -> None:
    """Turn a split by a set into one at 0.5 on the working column."""
    for row in range(side.size):
        side.columns[-1, row] = not is_in_set(nodes, node, side.columns[nodes.feature[node], row])
