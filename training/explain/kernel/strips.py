"""A number for each of 32 rows, as one value that stays in registers. See `simd` for the reason."""

from typing import Any

from llvmlite import ir
from numba import types

from rashomon_lab.training.explain.kernel.simd import VectorType, intrinsic, repeat, vector_at

STRIP = 32
_STRIP = VectorType(STRIP)
_DOUBLES = _STRIP.vector
_BITS = ir.VectorType(ir.IntType(1), STRIP)


@intrinsic
def filled(_: Any, value: Any) -> Any:
    return _STRIP(types.float64), lambda _, builder, __, args: repeat(builder, args[0], _DOUBLES)


@intrinsic
def load(_: Any, source: Any, i: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(vector_at(builder, args[0], args[1], _DOUBLES), align=8)

    return _STRIP(source, types.intp), emit


@intrinsic
def store(_: Any, target: Any, i: Any, strip: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], vector_at(builder, args[0], args[1], _DOUBLES), align=8)

    return types.void(target, types.intp, _STRIP), emit


@intrinsic
def plus(_: Any, one: Any, other: Any) -> Any:
    return _STRIP(_STRIP, _STRIP), lambda _, builder, __, args: builder.fadd(
        *args, flags=["contract"]
    )


@intrinsic
def times(_: Any, one: Any, other: Any) -> Any:
    return _STRIP(_STRIP, _STRIP), lambda _, builder, __, args: builder.fmul(
        *args, flags=["contract"]
    )


@intrinsic
def where(_: Any, bits: Any, value: Any, otherwise: Any) -> Any:
    """`value` for the rows whose bits are set, and the strip `otherwise` for the rest."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        chosen = builder.bitcast(args[0], _BITS)
        return builder.select(chosen, repeat(builder, args[1], _DOUBLES), args[2])

    return _STRIP(types.uint32, types.float64, _STRIP), emit


@intrinsic
def at_most(_: Any, strip: Any, threshold: Any, if_missing: Any) -> Any:
    """A bit for each row: whether its value is at most the threshold."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        sides = args[0], repeat(builder, args[1], _DOUBLES)
        answers = builder.fcmp_unordered("<=", *sides), builder.fcmp_ordered("<=", *sides)
        return builder.select(
            args[2], *(builder.bitcast(each, ir.IntType(STRIP)) for each in answers)
        )

    return types.uint32(_STRIP, types.float64, types.boolean), emit
