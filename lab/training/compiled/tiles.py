"""Floating point for compiled code, which has it only in vectors."""

import ctypes
import math
from typing import Annotated, Any

from llvmlite import ir

from core.jit.functions import intrinsic
from core.jit.intrinsics import call_llvm
from core.jit.records import Pointer
from core.jit.vectors import Vector, emit_in_all_lanes

Float32 = Annotated[float, ctypes.c_float]

TILE = 32
FLOAT = ir.FloatType()
FLOATS = ir.VectorType(FLOAT, TILE)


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


def _emit_add_total(builder: Any, numbers: Any, index: Any, tile: Any) -> None:
    address = _address(builder, numbers, index)
    name = f"llvm.vector.reduce.fadd.v{TILE}f32"
    total = call_llvm(builder, name, FLOAT, builder.load(address), tile)
    total.fastmath.add("reassoc")
    builder.store(total, address)


@intrinsic(_emit_add_total)
def add_total(numbers: Pointer[Float32], index: int, tile: Tile) -> None:
    numbers[index] += sum(tile)


def _emit_if_less(builder: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), then, otherwise)


@intrinsic(_emit_if_less)
def if_less(first: Tile, second: Tile, then: Tile, otherwise: Tile) -> Tile:
    lanes = zip(first, second, then, otherwise, strict=True)
    return Tile(*(yes if left < right else no for left, right, yes, no in lanes))


@intrinsic(lambda builder, tile: call_llvm(builder, f"llvm.sqrt.v{TILE}f32", FLOATS, tile))
def square_root(tile: Tile) -> Tile:
    return Tile(*map(math.sqrt, tile))
