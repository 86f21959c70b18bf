"""A tile is a row of neurons that the trainer works on at once, as floats or as whole numbers.

Compiled code has floating point only in such vectors.
"""

import ctypes
import math
from typing import Annotated, Any

from llvmlite import ir

from core.jit.functions import inline, intrinsic
from core.jit.intrinsics import I1, I32, call_llvm, emit_prefetch
from core.jit.records import Pointer
from core.jit.vectors import SHORTS, Shorts, Vector, emit_in_all_lanes

Float32 = Annotated[float, ctypes.c_float]

TILE = SHORTS
FLOAT, WHOLES = ir.FloatType(), Shorts.machine_type
FLOATS, WIDE_WHOLES = ir.VectorType(FLOAT, TILE), ir.VectorType(I32, TILE)
LEAST_WHOLE, MOST_WHOLE = -(2**15), 2**15 - 1


class Tile(Vector, ctypes.c_float * TILE):  # type: ignore[misc]
    machine_type = FLOATS


def _address(builder: Any, numbers: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(numbers, FLOAT.as_pointer()), [index])


@intrinsic(lambda builder, value: emit_in_all_lanes(builder, FLOATS, builder.sitofp(value, FLOAT)))
def filled(value: int) -> Tile:
    return Tile(*[value] * TILE)


def _emit_spread(builder: Any, numbers: Any, index: Any) -> Any:
    return emit_in_all_lanes(builder, FLOATS, builder.load(_address(builder, numbers, index)))


@intrinsic(_emit_spread)
def spread(numbers: Pointer[Float32], index: int) -> Tile:
    return Tile(*[numbers[index]] * TILE)


def _emit_store_total(builder: Any, numbers: Any, index: Any, tile: Any) -> None:
    total = call_llvm(builder, f"llvm.vector.reduce.fadd.v{TILE}f32", FLOAT, FLOAT(-0.0), tile)
    total.fastmath.add("reassoc")
    builder.store(total, _address(builder, numbers, index))


@intrinsic(_emit_store_total)
def store_total(numbers: Pointer[Float32], index: int, tile: Tile) -> None:
    numbers[index] = sum(tile)


def _emit_prefetch_at(builder: Any, tiles: Any, index: Any) -> None:
    emit_prefetch(builder, builder.gep(builder.bitcast(tiles, WHOLES.as_pointer()), [index]))


@intrinsic(_emit_prefetch_at)
def prefetch_at(tiles: Pointer[Shorts], index: int) -> None:
    """Start loading a tile into the processor's cache. The index may lie beyond the end."""


def _emit_if_less(builder: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), then, otherwise)


@intrinsic(_emit_if_less)
def if_less(first: Tile, second: Tile, then: Tile, otherwise: Tile) -> Tile:
    lanes = zip(first, second, then, otherwise, strict=True)
    return Tile(*(yes if left < right else no for left, right, yes, no in lanes))


@inline
def larger(first: Tile, second: Tile) -> Tile:
    return if_less(second, first, first, second)


@inline
def magnitude(tile: Tile) -> Tile:
    return larger(tile, filled(0) - tile)


@inline
def clipped(tile: Tile, low: Tile, high: Tile) -> Tile:
    tile = larger(tile, low)
    return if_less(tile, high, tile, high)


@intrinsic(lambda builder, tile: call_llvm(builder, f"llvm.sqrt.v{TILE}f32", FLOATS, tile))
def square_root(tile: Tile) -> Tile:
    return Tile(*map(math.sqrt, tile))


def _emit_has_positive(builder: Any, tile: Any) -> Any:
    flags = builder.icmp_signed(">", tile, WHOLES(None))
    return call_llvm(builder, f"llvm.vector.reduce.or.v{TILE}i1", I1, flags)


@intrinsic(_emit_has_positive)
def has_positive(tile: Shorts) -> bool:
    return any(lane > 0 for lane in tile)


@intrinsic(lambda builder, tile: builder.sitofp(tile, FLOATS))
def as_floats(tile: Shorts) -> Tile:
    return Tile(*tile)


def _emit_rounded(builder: Any, tile: Any) -> Any:
    wide = call_llvm(builder, f"llvm.lrint.v{TILE}i32.v{TILE}f32", WIDE_WHOLES, tile)
    for name, limit in ("smax", LEAST_WHOLE), ("smin", MOST_WHOLE):
        limits = WIDE_WHOLES([limit] * TILE)
        wide = call_llvm(builder, f"llvm.{name}.v{TILE}i32", WIDE_WHOLES, wide, limits)
    return builder.trunc(wide, WHOLES)


@intrinsic(_emit_rounded)
def rounded(tile: Tile) -> Shorts:
    return Shorts(*(max(LEAST_WHOLE, min(round(value), MOST_WHOLE)) for value in tile))


def _emit_saturating_sum(builder: Any, first: Any, second: Any) -> Any:
    return call_llvm(builder, f"llvm.sadd.sat.v{TILE}i16", WHOLES, first, second)


@intrinsic(_emit_saturating_sum)
def saturating_sum(first: Shorts, second: Shorts) -> Shorts:
    """Add lane by lane. A sum that does not fit stays at the limit, and does not wrap round."""
    return rounded(as_floats(first) + as_floats(second))
