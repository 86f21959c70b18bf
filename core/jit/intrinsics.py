"""Processor instructions that Python has no operator for."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir

from core.jit.functions import intrinsic
from core.jit.records import Int32, Pointer, Record, UInt64, memory_of, size_of

R = TypeVar("R", bound=Record)

I1, I32, I64, I128 = (ir.IntType(width) for width in (1, 32, 64, 128))
ALL_64_BITS = 2**64 - 1
LANES = 8


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of the functions that are built into LLVM."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, arguments)


@intrinsic(lambda builder, bits: builder.ctpop(bits))
def popcount(bits: UInt64) -> int:
    return bits.bit_count()


@intrinsic(lambda builder, bits: builder.cttz(bits, I1(True)))
def lowest_bit(bits: UInt64) -> int:
    """Return the index of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


@intrinsic(lambda builder, bits: builder.xor(builder.ctlz(bits, I1(True)), I64(63)))
def highest_bit(bits: UInt64) -> int:
    """Return the index of the highest set bit. There must be one."""
    return bits.bit_length() - 1


@intrinsic(lambda builder, bits, by: call_llvm(builder, "llvm.fshl.i64", I64, bits, bits, by))
def rotate_left(bits: UInt64, by: int) -> UInt64:
    """Rotate the bits to the left, or by a negative distance to the right."""
    return (bits << by % 64 | bits >> -by % 64) & ALL_64_BITS


@intrinsic(lambda builder, bits, mask: call_llvm(builder, "llvm.x86.bmi.pext.64", I64, bits, mask))
def pext(bits: UInt64, mask: UInt64) -> int:
    """Pack the bits under the mask together. Call it only for a target that `has_fast_pext`."""
    places = [place for place in range(64) if mask >> place & 1]
    return sum((bits >> place & 1) << index for index, place in enumerate(places))


@intrinsic(lambda builder, first, second: builder.mul(first, second))
def multiply_low(first: UInt64, second: UInt64) -> UInt64:
    """Return the lower half of the 128-bit product."""
    return first * second & ALL_64_BITS


def _emit_multiply_high(builder: Any, first: Any, second: Any) -> Any:
    product = builder.mul(builder.zext(first, I128), builder.zext(second, I128))
    return builder.trunc(builder.lshr(product, I128(64)), I64)


@intrinsic(_emit_multiply_high)
def multiply_high(first: UInt64, second: UInt64) -> UInt64:
    """Return the upper half of the 128-bit product."""
    return first * second >> 64


@intrinsic(lambda builder, dividend, divisor: builder.sdiv(dividend, divisor))
def divide(dividend: int, divisor: int) -> int:
    """Divide and round toward zero, which unlike `//` treats White's and Black's scores alike."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def _emit_largest(builder: Any, numbers: Any, start: Any) -> Any:
    first = builder.gep(builder.bitcast(numbers, I32.as_pointer()), [start])
    vector = builder.load(builder.bitcast(first, ir.VectorType(I32, LANES).as_pointer()), align=4)
    return builder.sext(
        call_llvm(builder, f"llvm.vector.reduce.smax.v{LANES}i32", I32, vector), I64
    )


@intrinsic(_emit_largest)
def largest_in_lanes(numbers: Pointer[Int32], start: int) -> int:
    """Return the largest of LANES numbers in a row, all compared at once."""
    return max(numbers[start + lane] for lane in range(LANES))


def emit_prefetch(builder: Any, address: Any) -> None:
    for_reading, into_all_caches, as_data = I32(0), I32(3), I32(1)
    hints = for_reading, into_all_caches, as_data
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, *hints)


@intrinsic(emit_prefetch)
def prefetch(record: Record) -> None:
    """Start loading a record into the processor's cache. It has no other effect."""


@intrinsic(lambda builder: builder.fence("acq_rel"))
def memory_fence() -> None:
    """Let a thread that sees a later SHARED write see the earlier writes too, if it has a fence."""


def _emit_call_back(builder: Any, address: Any, argument: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [I64])
    builder.call(builder.inttoptr(address, kind.as_pointer()), [argument])


@intrinsic(_emit_call_back)
def call_back(address: int, argument: int) -> None:
    """Call the C function at an address. Through a ctypes callback, that may be Python code."""
    ctypes.CFUNCTYPE(None, ctypes.c_int64)(address)(argument)


def copier(kind: type[R]) -> Callable[[R, R], None]:
    """Make the function `copy(target, source)` for records of one kind."""

    def emit(builder: Any, target: Any, source: Any) -> None:
        size, is_volatile = I64(size_of(kind)), I1(False)
        name = "llvm.memcpy.inline.p0.p0.i64"
        call_llvm(builder, name, ir.VoidType(), target, source, size, is_volatile)

    @intrinsic(emit)
    def copy(target: Record, source: Record) -> None:
        memory_of(target)[:] = memory_of(source)

    return copy


def clearer(kind: type[R]) -> Callable[[R], None]:
    """Make the function `clear(record)`, which fills a record of one kind with zeros."""

    def emit(builder: Any, record: Any) -> None:
        zero, size, is_volatile = ir.IntType(8)(0), I64(size_of(kind)), I1(False)
        name = "llvm.memset.inline.p0.i64"
        call_llvm(builder, name, ir.VoidType(), record, zero, size, is_volatile)

    @intrinsic(emit)
    def clear(record: Record) -> None:
        memory_of(record)[:] = bytes(size_of(kind))

    return clear
