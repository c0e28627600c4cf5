"""Vector and bit instructions for the tree walk.

Numba does not vectorise loops as short as ours. These are stated in LLVM's own vector types, which
it lowers to whatever the processor has.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types

# An intrinsic is written with a typing context as its first parameter, and called without one.
intrinsic: Any = extending.intrinsic

LANES = 8
"""Doubles in a vector: one cache line."""
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_MASKS = ir.VectorType(ir.IntType(32), 64)


def _at(builder: Any, address: Any, index: Any, vector: Any) -> Any:
    return builder.bitcast(builder.gep(address, [index]), vector.as_pointer())


def _repeat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _add_to(builder: Any, place: Any, term: Any) -> None:
    builder.store(builder.fadd(builder.load(place, align=8), term), place, align=8)


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """An array's data, to index with no reference counts and no test for negative indices."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def clear_lanes(_: Any, target: Any, i: Any) -> Any:
    """target[i : i + 8] = 0"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(_DOUBLES(None), _at(builder, args[0], args[1], _DOUBLES), align=8)

    return types.void(target, types.intp), emit


@intrinsic
def add_lanes(_: Any, target: Any, i: Any, source: Any, j: Any) -> Any:
    """target[i : i + 8] += source[j : j + 8]"""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        term = builder.load(_at(builder, args[2], args[3], _DOUBLES), align=8)
        _add_to(builder, _at(builder, args[0], args[1], _DOUBLES), term)

    return types.void(target, types.intp, source, types.intp), emit


@intrinsic
def add_where(_: Any, target: Any, i: Any, bits: Any, value: Any) -> Any:
    """target[i + k] += value, for each k below 8 that is set in `bits`."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        chosen = builder.bitcast(args[2], ir.VectorType(ir.IntType(1), LANES))
        term = builder.select(chosen, _repeat(builder, args[3], _DOUBLES), _DOUBLES(None))
        _add_to(builder, _at(builder, args[0], args[1], _DOUBLES), term)

    return types.void(target, types.intp, types.uint8, types.float64), emit


@intrinsic
def disjoint(_: Any, masks: Any, i: Any, mask: Any) -> Any:
    """64 bits, of which bit k says that masks[i + k] has no bit in common with `mask`."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        many = builder.load(_at(builder, args[0], args[1], _MASKS), align=4)
        common = builder.and_(many, _repeat(builder, args[2], _MASKS))
        return builder.bitcast(builder.icmp_unsigned("==", common, _MASKS(None)), ir.IntType(64))

    return types.int64(masks, types.intp, types.uint32), emit


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. One must be."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit
