"""What a leaf gives to the explained rows, as values or as pairs.

Take an explained row x, a background row z and a leaf of value v. Let B be the features on which x
leaves the path to that leaf, A those on which z does, and a, b their counts. If A and B meet, no
mix of x and z reaches the leaf. Otherwise each feature of A gains v (a-1)! b! / (a+b)! and each of
B loses v a! (b-1)! / (a+b)!. No term exceeds v, so depth costs no accuracy.

The interactions of a feature are what the others would get without it: by the same rule with a - 1
if it is in A, and with b - 1 and -v if it is in B.

A leaf makes one vector over the slots for each explained group (for pairs, one for each slot), and
adds it to the group's rows in `pending`. A slot is paid out to its feature when the walk leaves the
node that opened it.
"""

from typing import Any, NamedTuple

import numpy as np

from rashomon_lab.training.explain.kernel.groups import WORD, Side, failures
from rashomon_lab.training.explain.kernel.jit import inlined
from rashomon_lab.training.explain.kernel.pieces import pair_line
from rashomon_lab.training.explain.kernel.simd import (
    LANES,
    add_lanes,
    after,
    clear_lanes,
    disjoint,
    load_masks,
    lowest_bit,
    plus_where,
    zero_lanes,
)


def leaf_weights(slots: int) -> np.ndarray:
    """At [b, a], the parts of v that each feature of A gains, and that each of B loses."""
    a, b = np.arange(1, slots + 1)[:, None], np.arange(slots + 1)
    steps = np.where(b == 0, 1 / a, b / (a + b))
    gains = np.vstack([np.zeros(slots + 1), np.cumprod(steps, axis=1)])
    return np.stack([gains.T, gains], axis=2)


class Ledger(NamedTuple):
    """What crediting reads and writes: arrays, or inside the walk pointers to them."""

    weights: Any
    stride: int
    """How many values of a the weights have."""
    pending: Any
    """For each eight slots, eight sums a row."""
    live: Any
    partners: Any
    """The explained groups that were matched, and for each the bits of its partners."""
    failures: Any
    totals: Any
    """For each of the 64 possible partners: a, and v times its count of rows."""


@inlined
def note_partners(z: Side, zs: Any, z_way: int, value: float, ledger: Ledger) -> float:
    """Prepare up to 64 background groups for a leaf. Returns its sum over those that reach it."""
    arrived, group = 0, zs[0]
    while group < zs[1]:
        a, size = failures(z, z_way + group), z.end[group] - z.start[group]
        ledger.failures[group - zs[0]], ledger.totals[group - zs[0]] = a, value * size
        arrived, group = arrived + size * (a == 0), after(group)
    return value * arrived


@inlined
def credit(x: Side, z: Side, at: Any, count: int, slots: Any, ledger: Ledger) -> None:
    """Credit the matched groups with a leaf, on sixteen slots from the first of `slots` on."""
    (slot, n_slots), pending, live, partners = slots, ledger.pending, ledger.live, ledger.partners
    for k in range(count):
        gains = _gains(x, z, at, live[k], partners[k], (1.0, 0, 0), slot, ledger)
        _add_to_rows(x, live[k], pending, slot * x.size, gains, slot + LANES < n_slots)


@inlined
def credit_pairs(x: Side, z: Side, at: Any, count: int, slots: Any, ledger: Ledger) -> None:
    """Credit the pairs that those sixteen slots form with each later one."""
    (x_way, z_way, z_first), (slot, n_slots) = at, slots
    stride, pending, live, partners = ledger.stride, ledger.pending, ledger.live, ledger.partners
    for k in range(count):
        group = live[k]
        has_failed = failures(x, x_way + group) > 0
        in_b = _gains(x, z, at, group, partners[k] * has_failed, (-1.0, 0, 1), slot, ledger)
        for later in range(slot + 1, n_slots):
            word, bit, gains = later // WORD, 1 << (later % WORD), in_b
            if not x.masks[x.words[word] + x_way + group] & bit:
                many = load_masks(z.masks, z.words[word] + z_way + z_first)
                in_a = partners[k] & ~disjoint(many, bit)
                if not in_a:
                    continue
                gains = _gains(x, z, at, group, in_a, (1.0, 1, 0), slot, ledger)
            start = (_table_of(later, stride) + slot) * x.size
            _add_to_rows(x, group, pending, start, gains, slot + LANES < later)


@inlined
def _gains(
    x: Side, z: Side, at: Any, group: int, bits: int, leaf: Any, slot: int, ledger: Ledger
) -> Any:
    """Two vectors: what sixteen slots of a group get, summed over its partners in `bits`."""
    (x_way, z_way, z_first), (sign, less_a, less_b) = at, leaf
    x_word, z_word, shift = x.words[slot // WORD], z.words[slot // WORD], slot % WORD
    line = (failures(x, x_way + group) - less_b) * ledger.stride - less_a
    low, high, loss = zero_lanes(), zero_lanes(), 0.0
    while bits:
        partner, bits = lowest_bit(bits), bits & (bits - 1)
        cell, total = 2 * (line + ledger.failures[partner]), sign * ledger.totals[partner]
        mask, gain = (
            z.masks[z_word + z_way + z_first + partner] >> shift,
            total * ledger.weights[cell],
        )
        low, high = plus_where(low, mask, gain), plus_where(high, mask >> LANES, gain)
        loss -= total * ledger.weights[cell + 1]
    mask = x.masks[x_word + x_way + group] >> shift
    return plus_where(low, mask, loss), plus_where(high, mask >> LANES, loss)


@inlined
def _add_to_rows(x: Side, group: int, pending: Any, start: int, gains: Any, both: bool) -> None:
    index, end = np.intp(x.start[group]), np.intp(x.end[group])
    while index < end:
        row = start + x.rows[index] * LANES
        add_lanes(pending, row, gains[0])
        if both:
            add_lanes(pending, row + LANES * x.size, gains[1])
        index = after(index)


@inlined
def _table_of(later: int, stride: int) -> int:
    """The first lane of the pairs of a slot with the earlier ones. Before them are the values."""
    return later * ((stride + LANES - 2) // LANES * LANES)


@inlined
def pay_out(x: Side, rows: Any, slot: int, players: Any, ledger: Ledger, out: Any) -> None:
    (index, end), pending = rows, ledger.pending
    lane, start = slot // LANES * LANES * x.size + slot % LANES, players[slot] * x.size
    while index < end:
        row = x.rows[index]
        out[start + row] += pending[lane + row * LANES]
        pending[lane + row * LANES], index = 0.0, after(index)


@inlined
def pay_out_pairs(
    x: Side, rows: Any, later: int, players: Any, ledger: Ledger, out: Any, p: int
) -> None:
    pending, table = ledger.pending, _table_of(later, ledger.stride)
    for slot in range(later):
        lane = (table + slot // LANES * LANES) * x.size + slot % LANES
        index, start = rows[0], pair_line(players[later], players[slot], p) * x.size
        while index < rows[1]:
            row = x.rows[index]
            out[start + row] += pending[lane + row * LANES]
            index = after(index)
    for slot in range(0, later, LANES):
        for index in range(rows[0], rows[1]):
            clear_lanes(pending, (table + slot) * x.size + x.rows[index] * LANES)
