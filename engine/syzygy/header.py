"""Reads the header of a table's file, and checks that all it describes lies inside the file.

After the magic number and a byte of flags, each section has an entry for every part in turn: the
encodings, the Huffman codes with their pairs, the maps of a DTZ table, the sparse indices, the
lengths of the blocks, and the blocks. A checksum ends the file.
"""

import ctypes
import itertools
import math
import mmap
from collections.abc import Sequence
from typing import NamedTuple

from core.bitboards import BLACK, NO_PIECE, PAWN, WHITE, Piece, color_of, kind_of
from core.errors import InputError
from core.jit.records import Pointer, UInt8, array_in, size_of
from engine.syzygy.decompression import (
    BLOCK_LENGTH_SIZE,
    PAIR_SIZE,
    SPARSE_ENTRY_SIZE,
    measure_symbols,
)
from engine.syzygy.indexing import PAWN_FILES, PAWN_SQUARES, PLACINGS, pawn_placings
from engine.syzygy.material import ending_key, material_from, name_of_key
from engine.syzygy.records import LONGEST_CODE, MOST_SYMBOLS, Encoding, Part, Table, Values

WDL, DTZ = ".rtbw", ".rtbz"
MAGIC = {WDL: bytes.fromhex("71e8235d"), DTZ: bytes.fromhex("d7660ca5")}
BLOCK_ALIGNMENT, CHECKSUM_SIZE = 64, 16
MOST_SIZE_BITS = 30  # of a block or a span; far above any real one's

# The flags of a part. All but the last are for DTZ tables.
BLACK_TO_MOVE, MAPPED, WINS_IN_PLIES, LOSSES_IN_PLIES, WIDE_MAPS, CONSTANT = 1, 2, 4, 8, 16, 128
MAPS = 4  # for wins, losses, cursed wins and blessed losses


class DtzScale(NamedTuple):
    """A scale says how the values of one part of a DTZ table become plies."""

    flags: int
    maps: list[list[int]]  # none, if the values are not mapped


class Reader:
    """A reader goes through a file's sections, and refuses to go beyond the last."""

    def __init__(self, data: mmap.mmap) -> None:
        self._data, self._at = data, 0

    def skip(self, size: int) -> int:
        """Pass over so many bytes, and return the offset of the first."""
        start, self._at = self._at, self._at + size
        if self._at + CHECKSUM_SIZE > len(self._data):
            raise InputError("it is truncated")
        return start

    def take(self, size: int) -> bytes:
        return self._data[self.skip(size) : self._at]

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size), "little")

    def align(self, size: int) -> None:
        self.skip(-self._at % size)


def read_header(data: mmap.mmap, suffix: str, table: Table) -> dict[int, DtzScale]:
    """Fill in a table's record, which then points into `data`, and return its parts' scales.

    InputError is raised if the file is not a whole table of the ending that `table.key` names.
    """
    if data[: len(MAGIC[suffix])] != MAGIC[suffix]:
        raise InputError(f"it is not a Syzygy {'WDL' if suffix == WDL else 'DTZ'} table")
    if len(data) % BLOCK_ALIGNMENT != CHECKSUM_SIZE:
        raise InputError("it is truncated, or has bytes added")
    reader = Reader(data)
    reader.skip(len(MAGIC[suffix]) + 1)  # the flags tell nothing that the name does not

    ending = name_of_key(table.key)
    first, second = ending.split("v")
    files = PAWN_FILES if "P" in ending else 1
    sides = 2 if suffix == WDL and first != second else 1
    parts = [Part() for _ in range(files * sides)]
    sizes = read_encodings(reader, table, parts, sides)
    flags = [read_code(reader, part.values, suffix) for part in parts]
    scales = [DtzScale(it, read_maps(reader, it) if suffix == DTZ else []) for it in flags]
    reader.align(2)
    locate_sections(reader, [part.values for part in parts], sizes)

    table.is_symmetric = first == second
    table.leading_pawn = parts[0].encoding.leaders[0] if files > 1 else NO_PIECE
    by_number = array_in(bytearray(2 * files * size_of(Part)), Part)
    scale_by_number = {}
    for place, (part, scale) in enumerate(zip(parts, scales, strict=True)):
        file, side = divmod(place, sides)
        if suffix == DTZ and not table.is_symmetric:
            side = scale.flags & BLACK_TO_MOVE
        part.values.file = first_byte_of(data)
        require(measure_symbols(part.values))
        by_number[2 * file + side], scale_by_number[2 * file + side] = part, scale
    table.parts = by_number
    return scale_by_number


def require(is_sound: bool) -> None:
    if not is_sound:
        raise InputError("its header is damaged")


def read_encodings(reader: Reader, table: Table, parts: Sequence[Part], sides: int) -> list[int]:
    """Read how each part numbers its positions, and return how many numbers each has."""
    ending = name_of_key(table.key)
    sizes: list[int] = []
    pawn_groups = sum("P" in side for side in ending.split("v"))
    for file in range(len(parts) // sides):
        both_sides = reader.take(max(1, pawn_groups)), reader.take(len(ending) - len("v"))
        for side in range(sides):  # each has its half of every byte
            places, pieces = ([byte >> 4 * side & 15 for byte in row] for row in both_sides)
            white, black = (
                material_from(kind_of(piece) for piece in pieces if color_of(piece) == color)
                for color in (WHITE, BLACK)
            )
            if ending_key(white, black) != table.key:
                raise InputError(f"it does not hold {ending}")
            if not sizes:
                table.white, first_piece = white, pieces[0]
            require(white == table.white and (not pawn_groups or pieces[0] == first_piece))
            encoding = parts[file * sides + side].encoding
            sizes.append(set_encoding(encoding, pieces, places, file))
    reader.align(2)
    return sizes


def set_encoding(encoding: Encoding, pieces: list[Piece], places: list[int], file: int) -> int:
    """Split the pieces into groups, give each digit its factor, and return the number of indices.

    `places` has the place of the leaders' digit, and that of the other side's pawns if there are
    any. The remaining digits fill the gaps, in order.
    """
    groups = [list(alike) for _, alike in itertools.groupby(pieces)]
    require(len(groups) == len(set(pieces)))
    if any(kind_of(piece) == PAWN for piece in pieces):
        require(all(kind_of(group[0]) == PAWN for group in groups[: len(places)]))
        leaders, groups = groups[0], groups[1:]
        radices = [pawn_placings(file, len(leaders))]
    else:
        count = min(3, sum(len(group) == 1 for group in groups))
        require(all(len(group) == 1 for group in groups[:count]))
        leaders, groups = pieces[:count], groups[count:]
        radices = [PLACINGS[count]]
    placed = len(leaders)
    for group in groups:
        squares = PAWN_SQUARES if kind_of(group[0]) == PAWN else 64
        radices.append(math.comb(squares - placed, len(group)))
        placed += len(group)

    require(len(set(places)) == len(places) and max(places) < len(radices))
    places = places + [place for place in range(len(radices)) if place not in places]
    factors = [
        math.prod(radix for radix, other in zip(radices, places, strict=True) if other < place)
        for place in places
    ]
    encoding.leader_count, encoding.leader_factor = len(leaders), factors[0]
    for number, piece in enumerate(leaders):
        encoding.leaders[number] = piece
    encoding.group_count = len(groups)
    for number, (group, factor) in enumerate(zip(groups, factors[1:], strict=True)):
        encoding.groups[number].piece, encoding.groups[number].factor = group[0], factor
    return math.prod(radices)


def read_code(reader: Reader, values: Values, suffix: str) -> int:
    """Read how a part is compressed, and return its flags."""
    flags = reader.number()
    if flags & CONSTANT:
        constant = reader.number()
        values.is_constant, values.constant = True, constant if suffix == WDL else 0
        return flags
    values.block_bits, values.span_bits, padding = reader.take(3)
    values.block_count = reader.number(4)
    values.block_length_count = values.block_count + padding
    longest, shortest = reader.take(2)
    require(max(values.block_bits, values.span_bits) <= MOST_SIZE_BITS)
    require(shortest <= longest <= LONGEST_CODE)

    values.shortest_code = shortest
    for length in range(shortest, longest + 1):
        values.first_symbols[length] = reader.number(2)
    code = 0
    for length in reversed(range(shortest, longest)):  # each begins where the longer codes end
        code = (code + values.first_symbols[length] - values.first_symbols[length + 1]) // 2
        values.first_codes[length] = code << LONGEST_CODE - length

    values.symbol_count = reader.number(2)
    require(values.symbol_count < MOST_SYMBOLS)
    values.pairs = reader.skip(PAIR_SIZE * values.symbol_count)
    reader.align(2)
    return flags


def read_maps(reader: Reader, flags: int) -> list[list[int]]:
    if not flags & MAPPED:
        return []
    width = 2 if flags & WIDE_MAPS else 1
    reader.align(width)
    return [[reader.number(width) for _ in range(reader.number(width))] for _ in range(MAPS)]


def locate_sections(reader: Reader, parts: Sequence[Values], sizes: Sequence[int]) -> None:
    for values, size in zip(parts, sizes, strict=True):
        spans = 0 if values.is_constant else ((size - 1) >> values.span_bits) + 1
        values.sparse_index = reader.skip(SPARSE_ENTRY_SIZE * spans)
    for values in parts:
        values.block_lengths = reader.skip(BLOCK_LENGTH_SIZE * values.block_length_count)
    for values in parts:
        reader.align(BLOCK_ALIGNMENT)
        values.blocks = reader.skip(values.block_count << values.block_bits)


def first_byte_of(data: mmap.mmap) -> Pointer[UInt8]:
    """Return where a read-only map begins. ctypes tells that only of memory that it may write."""
    view = (ctypes.c_void_p * 16)()  # room for a Py_buffer, whose first field is the address
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(data), view, 0)
    pointer: Pointer[UInt8] = ctypes.cast(view[0] or 0, ctypes.POINTER(ctypes.c_uint8))
    ctypes.pythonapi.PyBuffer_Release(view)
    return pointer
