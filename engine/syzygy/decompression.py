"""Finds the value at an index, without unpacking any other.

The values were compressed in two steps. Recursive pairing (Re-Pair) made a symbol of each frequent
pair of neighbours, so that one symbol stands for up to 256 values. The symbols were then written
in a canonical Huffman code, in blocks of equal size that can each be read alone.

`header` has checked that all sections lie inside the file. What they hold is checked as it is read.
"""

from core.jit.functions import exported, inline
from engine.syzygy.records import LONGEST_CODE, Values

DAMAGED = -1
LEAF = 0xFFF  # as the right half of a symbol, it means that the left half is a value
LONGEST_SYMBOL, MOST_IN_BLOCK = 256, 65_536  # in values
SPARSE_ENTRY_SIZE, BLOCK_LENGTH_SIZE, PAIR_SIZE = 6, 2, 3  # in bytes


@inline
def value_at(values: Values, index: int) -> int:
    """Return the value at an index of the table, or DAMAGED."""
    if values.is_constant:
        return values.constant

    # The sparse index knows where the middle value of each span is. Ours is a few blocks away.
    span = 1 << values.span_bits
    entry = values.sparse_index + SPARSE_ENTRY_SIZE * (index >> values.span_bits)
    block = two_bytes(values, entry) | two_bytes(values, entry + 2) << 16
    offset = two_bytes(values, entry + 4) + (index & span - 1) - span // 2
    while offset < 0 and 0 < block <= values.block_length_count:
        block -= 1
        offset += block_length(values, block)
    while block < values.block_count and offset >= block_length(values, block):
        offset -= block_length(values, block)
        block += 1
    if offset < 0 or block >= values.block_count:
        return DAMAGED
    return value_in_block(values, block, offset)


@inline
def value_in_block(values: Values, block: int, offset: int) -> int:
    """Read the block's symbols, and return the value in the one that covers the offset.

    In this code, the longer of two codes is the lower, and those of one length count up with
    their symbols. So a few comparisons tell the length, and a subtraction tells the symbol.

    Any bits are some code, so damage shows only at the block's end, and all of it is read.
    """
    at = 8 * (values.blocks + (block << values.block_bits))  # in bits
    end = at + (8 << values.block_bits)
    value, unread = DAMAGED, block_length(values, block)
    while unread > 0 and at < end:
        code, length = bits_at(values, at), values.shortest_code
        while code < values.first_codes[length]:  # the longest one is 0
            length += 1
        place = (code - values.first_codes[length]) >> (LONGEST_CODE - length)
        symbol = values.first_symbols[length] + place
        if symbol >= values.symbol_count:
            return DAMAGED
        if 0 <= offset < values.symbol_lengths[symbol]:
            value = value_in_symbol(values, symbol, offset)
        offset -= values.symbol_lengths[symbol]
        unread -= values.symbol_lengths[symbol]
        at += length
    return value if unread <= 0 and is_sound_end(values, block, at, end) else DAMAGED


@inline
def is_sound_end(values: Values, block: int, at: int, end: int) -> bool:
    """Tell whether a block's codes may end at this bit: no further one fits, and zeros follow."""
    spare_values = MOST_IN_BLOCK - block_length(values, block)
    has_room = end - at >= LONGEST_CODE and spare_values >= LONGEST_SYMBOL
    if at > end or (has_room and block < values.block_count - 1):
        return False
    for start in range(at, end, LONGEST_CODE):
        if bits_at(values, start) >> max(0, start + LONGEST_CODE - end):
            return False
    return True


@inline
def value_in_symbol(values: Values, symbol: int, offset: int) -> int:
    """Go down the symbol's tree of pairs, always into the half that covers the offset."""
    while values.symbol_lengths[symbol] > 1:
        left = left_half(values, symbol)
        if offset < values.symbol_lengths[left]:
            symbol = left
        else:
            symbol, offset = right_half(values, symbol), offset - values.symbol_lengths[left]
    return left_half(values, symbol)


@exported
def measure_symbols(values: Values) -> bool:
    """Fill in `symbol_lengths`, and tell whether the pairs are sound.

    Each pass measures the pairs whose halves are known. A damaged pair, which contains itself or
    a symbol that does not exist, is left over.
    """
    lengths, unmeasured, before = values.symbol_lengths, values.symbol_count, -1
    while unmeasured != before:
        before, unmeasured = unmeasured, 0
        for symbol in range(values.symbol_count):
            left, right = left_half(values, symbol), right_half(values, symbol)
            if right == LEAF:
                lengths[symbol] = 1
            elif (
                lengths[left]
                and lengths[right]
                and lengths[left] + lengths[right] <= LONGEST_SYMBOL
            ):
                lengths[symbol] = lengths[left] + lengths[right]
            else:
                unmeasured += 1
    return unmeasured == 0


@inline
def left_half(values: Values, symbol: int) -> int:
    return two_bytes(values, values.pairs + PAIR_SIZE * symbol) & 0xFFF


@inline
def right_half(values: Values, symbol: int) -> int:
    return two_bytes(values, values.pairs + PAIR_SIZE * symbol + 1) >> 4


@inline
def block_length(values: Values, block: int) -> int:
    """Return the number of values in a block."""
    return two_bytes(values, values.block_lengths + BLOCK_LENGTH_SIZE * block) + 1


@inline
def two_bytes(values: Values, at: int) -> int:
    return values.file[at] | values.file[at + 1] << 8


@inline
def bits_at(values: Values, at: int) -> int:
    """Return LONGEST_CODE bits, the first highest. After the last block they are the checksum's."""
    file, byte = values.file, at >> 3
    word = file[byte] << 24 | file[byte + 1] << 16 | file[byte + 2] << 8 | file[byte + 3]
    return (word << 8 | file[byte + 4]) >> (8 - (at & 7)) & 0xFFFF_FFFF
