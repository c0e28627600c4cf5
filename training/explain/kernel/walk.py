"""The walk over a tree that gives exact interventional Shapley values, and those of pairs.

What a leaf gives to an explained row against a background row depends only on the features on which
each of them leaves the path to it (see `credit`). So rows travel down the tree in groups that share
a bit mask of failed features, and a group is dropped once no group of the other side is disjoint
from it. Bits are numbered along the path ("slots"), so a mask stays short however wide the table
is. Columns that belong to one player share a slot.
"""

from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.kernel.credit import (
    Ledger,
    credit,
    credit_pairs,
    note_partners,
    pay_out,
    pay_out_pairs,
)
from rashomon_lab.training.explain.kernel.groups import (
    Side,
    mark_set,
    match,
    pointers,
    prune,
    split,
)
from rashomon_lab.training.explain.kernel.jit import inlined, uncounted
from rashomon_lab.training.explain.kernel.nodes import Nodes, has_set
from rashomon_lab.training.explain.kernel.simd import LANES, pointer


class Work(NamedTuple):
    frames: Any
    slot_of: Any
    """By player, and negative for one that is not on the path."""
    players: Any
    """By slot."""
    live: Any
    """What `prune` works in."""
    ledger: Ledger


@inlined
def _leaf(
    x: Side, xs: Any, z: Side, zs: Any, to_right: int, leaf: Any, ledger: Ledger, pairs: bool | None
) -> float:
    """Credit the explained rows with a leaf. Returns its sum over the background."""
    (value, slots), z_way = leaf, to_right * z.right
    background_sum = 0.0
    for first in range(zs[0], zs[1], 64):
        batch, at = (first, min(first + 64, zs[1])), (to_right * x.right, z_way, first)
        background_sum += note_partners(z, batch, z_way, value, ledger)
        count, _ = match(x, xs, z, batch, to_right, ledger.live, ledger.partners)
        for slot in range(0, slots, 2 * LANES):
            credit(x, z, at, count, (slot, slots), ledger)
            if pairs is not None:
                credit_pairs(x, z, at, count, (slot, slots), ledger)
    return background_sum


@inlined
def _ledger_pointers(of: Ledger) -> Ledger:
    lists = pointer(of.live), pointer(of.partners), pointer(of.failures), pointer(of.totals)
    return Ledger(pointer(of.weights), of.stride, pointer(of.pending), *lists)


@inlined
def _push(frames: Any, level: int, frame: tuple[int, ...]) -> None:
    for k in range(len(frame)):
        frames[level, k] = frame[k]


@uncounted
def walk(
    nodes: Nodes,
    root: int,
    count: int,
    xs: Side,
    zs: Side,
    work: Work,
    sums: np.ndarray,
    pairs: bool | None,
) -> float:
    """Add one tree's values, summed over the background, to `sums` (lines by rows).

    Explains the first `count` rows of `xs.rows`, and returns the tree's sum over the background.
    `pairs` is True or None, since Numba compiles no code for an argument that is None.
    """
    x, z, out = pointers(xs), pointers(zs), pointer(sums)
    frames, slot_of, players = work.frames, pointer(work.slot_of), pointer(work.players)
    live = pointer(work.live[0]), pointer(work.live[1]), pointer(work.live[2])
    ledger, p = _ledger_pointers(work.ledger), len(work.players)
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
                pay_out(x, (x_base, x_top), slots - 1, players, ledger, out)
                if pairs is not None:
                    pay_out_pairs(x, (x_base, x_top), slots - 1, players, ledger, out, p)
                slot_of[players[slots - 1]] = -1
            level -= 1
            continue
        frames[level, 1] += 1
        child = root if node < 0 else nodes.right[node] if done else nodes.left[node]
        x_groups, z_groups = (x_first, x_last), (z_first, z_last)
        if nodes.left[child] < 0:
            leaf = (nodes.value[child], slots)
            background_sum += _leaf(x, x_groups, z, z_groups, done, leaf, ledger, pairs)
            continue
        x_count, z_count = prune(x, x_groups, z, z_groups, done, live, ledger.partners)
        if not x_count:
            continue

        feature, player = np.intp(nodes.feature[child]), np.intp(nodes.player[child])
        opened = np.intp(slot_of[player] < 0)
        slot = slot_of[player] = slots if opened else slot_of[player]
        players[slot] = player
        rule: Any = (feature, nodes.threshold[child], nodes.missing_left[child])
        x_rule = z_rule = rule
        if has_set(nodes, child):
            mark_set(xs, nodes, child)
            mark_set(zs, nodes, child)
            x_rule, z_rule = (len(xs.columns) - 1, 0.5, False), (len(zs.columns) - 1, 0.5, False)
        x_end, x_rows = split(x, live[0], x_count, done * x.right, (x_last, x_top), slot, x_rule)
        z_end, z_rows = split(z, live[1], z_count, done * z.right, (z_last, z_top), slot, z_rule)
        level += 1
        groups = (x_last, x_end, z_last, z_end)
        _push(frames, level, (child, 0, slots + opened, opened, *groups, x_top, x_rows, z_rows))
    return background_sum
