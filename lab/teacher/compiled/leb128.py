"""Signed LEB128, in which Stockfish packs its 70 million weights: too many for a Python loop."""

from core.jit.functions import exported
from core.jit.records import Int32, Pointer, UInt8

MOST_BITS = 35  # in the five bytes of a 32-bit number


@exported
def decode_leb128(packed: Pointer[UInt8], size: int, numbers: Pointer[Int32], count: int) -> bool:
    """Return whether the bytes hold exactly `count` numbers.

    A byte has seven bits of a number, the lowest first. Its eighth says that more will follow.
    """
    found = value = bits = 0
    for index in range(size):
        if found == count or bits == MOST_BITS:
            return False
        value |= (packed[index] & 127) << bits
        bits += 7
        if packed[index] < 128:
            numbers[found] = value - ((packed[index] >> 6) << bits)  # the last bit is the sign
            found += 1
            value = bits = 0
    return found == count
