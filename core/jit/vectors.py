"""Rows of numbers that one instruction works on at once.

They are vectors in LLVM's IR, which it fits to the processor: 32 shorts are one AVX-512 register,
two of AVX2, or four of SSE2 or NEON. The results are the same on all.
"""

import ctypes
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self

from llvmlite import ir

from core.jit.functions import intrinsic
from core.jit.intrinsics import I32, I64, call_llvm
from core.jit.target import TARGET

SHORTS = 32  # in one vector

# The first and the second lanes of the pairs in `multiply_in_pairs`. x86 has one instruction for
# neighbours. ARM would have to shuffle those apart, but adds halves as it multiplies them.
NEIGHBOURS = range(0, SHORTS, 2), range(1, SHORTS, 2)
HALVES = range(SHORTS // 2), range(SHORTS // 2, SHORTS)
PAIRS = NEIGHBOURS if TARGET.triple.startswith("x86") else HALVES


class Vector:
    """Operators work lane by lane, and what does not fit a lane wraps round.

    An array of vectors may lie at any address, and is quickest at a multiple of 64.
    """

    machine_type: ClassVar[Any]

    if TYPE_CHECKING:

        def __init__(self, *lanes: float) -> None: ...
        def __iter__(self) -> Iterator[Any]: ...

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(operator.add, self, other))

    def __sub__(self, other: Self) -> Self:
        return type(self)(*map(operator.sub, self, other))

    def __mul__(self, other: Self) -> Self:
        return type(self)(*map(operator.mul, self, other))

    def __truediv__(self, other: Self) -> Self:
        return type(self)(*map(operator.truediv, self, other))


class Shorts(Vector, ctypes.c_int16 * SHORTS):  # type: ignore[misc]
    machine_type = ir.VectorType(ir.IntType(16), SHORTS)


class Bytes(Vector, ctypes.c_int8 * SHORTS):  # type: ignore[misc]
    machine_type = ir.VectorType(ir.IntType(8), SHORTS)


class Sums(Vector, ctypes.c_int32 * (SHORTS // 2)):  # type: ignore[misc]
    machine_type = ir.VectorType(I32, SHORTS // 2)


def emit_in_all_lanes(builder: Any, kind: Any, number: Any) -> Any:
    in_first_lane = builder.insert_element(kind(None), number, I32(0))
    return builder.shuffle_vector(in_first_lane, kind(None), ir.VectorType(I32, kind.count)(None))


def _emit_clip(builder: Any, values: Any, ceiling: Any) -> Any:
    kind = Shorts.machine_type
    ceilings = emit_in_all_lanes(builder, kind, builder.trunc(ceiling, kind.element))
    values = call_llvm(builder, f"llvm.smax.v{SHORTS}i16", kind, values, kind(None))
    return call_llvm(builder, f"llvm.smin.v{SHORTS}i16", kind, values, ceilings)


@intrinsic(_emit_clip)
def clip(values: Shorts, ceiling: int) -> Shorts:
    return Shorts(*(max(0, min(value, ceiling)) for value in values))


@intrinsic(lambda builder, values: builder.sext(values, Shorts.machine_type))
def widened(values: Bytes) -> Shorts:
    return Shorts(*values)


def _emit_multiply_in_pairs(builder: Any, first: Any, second: Any) -> Any:
    wide = ir.VectorType(I32, SHORTS)
    products = builder.mul(builder.sext(first, wide), builder.sext(second, wide))
    masks = (Sums.machine_type(list(lanes)) for lanes in PAIRS)
    return builder.add(*(builder.shuffle_vector(products, products, mask) for mask in masks))


@intrinsic(_emit_multiply_in_pairs)
def multiply_in_pairs(first: Shorts, second: Shorts) -> Sums:
    """Return the full products, added up in pairs. Only their `total` is the same everywhere."""
    products = list(map(operator.mul, first, second))
    return Sums(*(products[one] + products[other] for one, other in zip(*PAIRS, strict=True)))


@intrinsic(lambda builder: Sums.machine_type(None))
def no_sums() -> Sums:
    return Sums()


def _emit_total(builder: Any, sums: Any) -> Any:
    wide = builder.sext(sums, ir.VectorType(I64, SHORTS // 2))
    return call_llvm(builder, f"llvm.vector.reduce.add.v{SHORTS // 2}i64", I64, wide)


@intrinsic(_emit_total)
def total(sums: Sums) -> int:
    return int(sum(sums))


def _emit_shifted_right(builder: Any, values: Any, bits: Any) -> Any:
    kind = Shorts.machine_type
    return builder.ashr(values, emit_in_all_lanes(builder, kind, builder.trunc(bits, kind.element)))


@intrinsic(_emit_shifted_right)
def shifted_right(values: Shorts, bits: int) -> Shorts:
    return Shorts(*(value >> bits for value in values))


@intrinsic(lambda builder: Shorts.machine_type(None))
def no_shorts() -> Shorts:
    return Shorts()


def _emit_with_lane(builder: Any, values: Any, lane: Any, value: Any) -> Any:
    return builder.insert_element(values, builder.trunc(value, values.type.element), lane)


@intrinsic(_emit_with_lane)
def with_lane(values: Shorts, lane: int, value: int) -> Shorts:
    return Shorts(*(value if place == lane else old for place, old in enumerate(values)))
