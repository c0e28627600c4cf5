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

from typing import Any

import numpy as np

from rashomon_lab.training.explain.kernel.groups import WORD, Side, failures
from rashomon_lab.training.explain.kernel.jit import inlined
from rashomon_lab.training.explain.kernel.pieces import pair_index
from rashomon_lab.training.explain.kernel.simd import (
    LANES,
    add_lanes,
    after,
    clear_lanes,
    disjoint,
    lowest_bit,
    plus_where,
    zero_lanes,
)


def leaf_weights(slots: int) -> np.ndarray:
    """(a-1)! b! / (a+b)! at [a, b], and 0 where a is 0."""
    a, b = np.arange(1, slots + 1)[:, None], np.arange(slots + 1)
    steps = np.where(b == 0, 1 / a, b / (a + b))
    return np.vstack([np.zeros(slots + 1), np.cumprod(steps, axis=1)])


@inlined
def credit(x: Side, z: Side, at: Any, count: int, value: float, slots: Any, work: Any) -> None:
    """Credit the matched groups with a leaf, on sixteen slots from the first of `slots` on."""
    (slot, n_slots), (_, _, pending, live, partners) = slots, work
    for k in range(count):
        gains = _gains(x, z, at, live[k], partners[k], (value, 0, 0), slot, work)
        _add_to_rows(x, live[k], pending, slot * x.size, gains, slot + LANES < n_slots)


@inlined
def credit_pairs(
    x: Side, z: Side, at: Any, count: int, value: float, slots: Any, work: Any
) -> None:
    """Credit the pairs that those sixteen slots form with each later one."""
    (x_way, z_way, z_first), (slot, n_slots), (_, stride, pending, live, partners) = at, slots, work
    for k in range(count):
        group = live[k]
        has_failed = failures(x, x_way + group) > 0
        in_b = _gains(x, z, at, group, partners[k] * has_failed, (-value, 0, 1), slot, work)
        for later in range(slot + 1, n_slots):
            word, bit, gains = later // WORD, 1 << (later % WORD), in_b
            if not x.masks[x.words[word] + x_way + group] & bit:
                in_a = partners[k] & ~disjoint(z.masks, z.words[word] + z_way + z_first, bit)
                if not in_a:
                    continue
                gains = _gains(x, z, at, group, in_a, (value, 1, 0), slot, work)
            start = (_table_of(later, stride) + slot) * x.size
            _add_to_rows(x, group, pending, start, gains, slot + LANES < later)


@inlined
def _gains(
    x: Side, z: Side, at: Any, group: int, bits: int, leaf: Any, slot: int, work: Any
) -> Any:
    """Two vectors: what sixteen slots of a group get, summed over its partners in `bits`."""
    (x_way, z_way, z_first), (value, less_a, less_b), weights, stride = at, leaf, work[0], work[1]
    x_word, z_word, shift = x.words[slot // WORD], z.words[slot // WORD], slot % WORD
    b = failures(x, x_way + group) - less_b
    low, high, loss = zero_lanes(), zero_lanes(), 0.0
    while bits:
        partner, bits = z_first + lowest_bit(bits), bits & (bits - 1)
        a, mask = failures(z, z_way + partner) - less_a, z.masks[z_word + z_way + partner] >> shift
        total = value * (z.end[partner] - z.start[partner])
        gain = total * weights[a * stride + b]
        low, high = plus_where(low, mask, gain), plus_where(high, mask >> LANES, gain)
        loss -= total * weights[b * stride + a]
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
    """The first lane of the pairs of a slot with the earlier ones. `stride` exceeds every slot."""
    return later * ((stride + LANES - 2) // LANES * LANES)


@inlined
def pay_out(x: Side, rows: Any, slot: int, players: Any, work: Any, out: Any) -> None:
    (index, end), pending = rows, work[2]
    lane, start = slot // LANES * LANES * x.size + slot % LANES, players[slot] * x.size
    while index < end:
        row = x.rows[index]
        out[start + row] += pending[lane + row * LANES]
        pending[lane + row * LANES], index = 0.0, after(index)


@inlined
def pay_out_pairs(x: Side, rows: Any, later: int, players: Any, work: Any, out: Any) -> None:
    pending, table = work[2], _table_of(later, work[1])
    for slot in range(later):
        lane = (table + slot // LANES * LANES) * x.size + slot % LANES
        index, start = rows[0], pair_index(players[later], players[slot]) * x.size
        while index < rows[1]:
            row = x.rows[index]
            out[start + row] += pending[lane + row * LANES]
            index = after(index)
    for slot in range(0, later, LANES):
        for index in range(rows[0], rows[1]):
            clear_lanes(pending, (table + slot) * x.size + x.rows[index] * LANES)
