"""Vector and bit instructions for the tree walk.

Numba does not vectorise loops as short as ours. These are stated in LLVM's own vector types, which
it lowers to whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

# An intrinsic is written with a typing context as its first parameter, and called without one.
intrinsic: Any = extending.intrinsic

LANES = 8
"""Doubles in a vector: one cache line."""


class VectorType(types.Type):
    """Doubles, or integers of so many bits, as one value that can stay in registers."""

    def __init__(self, count: int, bits: int | None = None) -> None:
        super().__init__(f"vector[{count}, {bits}]")
        self.count, self.bits = count, bits

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits) if self.bits else ir.DoubleType(), self.count)


@extending.register_model(VectorType)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.vector)


_LANES = VectorType(LANES)
_DOUBLES = _LANES.vector
_MASKS = VectorType(64, bits=32)


def aligned_zeros(size: int) -> np.ndarray:
    """Zeros that begin on a cache line, so that no vector lies across two."""
    room = np.zeros(size + LANES)
    return room[-room.ctypes.data // 8 % LANES :][:size]


def vector_at(builder: Any, address: Any, index: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(address, [index]), vector.as_pointer())


def repeat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """An array's data, to index with no reference counts and no test for negative indices."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def zero_lanes(_: Any) -> Any:
    return _LANES(), lambda *_: _DOUBLES(None)


@intrinsic
def plus_where(_: Any, lanes: Any, bits: Any, value: Any) -> Any:
    """The lanes, with `value` added to each whose bit is set in the low eight of `bits`."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        chosen = builder.bitcast(args[1], ir.VectorType(ir.IntType(1), LANES))
        added = builder.fadd(args[0], repeat(builder, args[2], _DOUBLES))
        return builder.select(chosen, added, args[0])

    return _LANES(_LANES, types.uint8, types.float64), emit


@intrinsic
def add_lanes(_: Any, target: Any, i: Any, lanes: Any) -> Any:
    """target[i : i + 8] += lanes"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        address = vector_at(builder, args[0], args[1], _DOUBLES)
        builder.store(builder.fadd(builder.load(address, align=8), args[2]), address, align=8)

    return types.void(target, types.intp, _LANES), emit


@intrinsic
def clear_lanes(_: Any, target: Any, i: Any) -> Any:
    """target[i : i + 8] = 0"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(_DOUBLES(None), vector_at(builder, args[0], args[1], _DOUBLES), align=8)

    return types.void(target, types.intp), emit


@intrinsic
def load_masks(_: Any, masks: Any, i: Any) -> Any:
    """masks[i : i + 64]"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(vector_at(builder, args[0], args[1], _MASKS.vector), align=4)

    return _MASKS(masks, types.intp), emit


@intrinsic
def disjoint(_: Any, masks: Any, mask: Any) -> Any:
    """64 bits, of which bit k says that masks[k] has no bit in common with `mask`."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        common = builder.and_(args[0], repeat(builder, args[1], _MASKS.vector))
        is_empty = builder.icmp_unsigned("==", common, _MASKS.vector(None))
        return builder.bitcast(is_empty, ir.IntType(64))

    return types.int64(_MASKS, types.uint32), emit


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set. One must be."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit


@intrinsic
def after(_: Any, index: Any) -> Any:
    """index + 1, hidden from the compiler, which would unroll loops of a few turns at a loss."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        same = ir.FunctionType(args[0].type, [args[0].type])
        return builder.asm(same, "", "=r,0", [builder.add(args[0], args[0].type(1))], False)

    return types.intp(types.intp), emit
