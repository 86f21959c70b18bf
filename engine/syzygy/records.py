"""What compiled code knows of the tables. `header` fills it in from the files."""

from typing import Annotated

from core.bitboards import Piece
from core.jit.records import SHARED, Array, Pointer, Record, UInt8, UInt16
from engine.syzygy.material import Material

MOST_PIECES = 7
MOST_SYMBOLS = 4096
LONGEST_CODE = 32  # in bits

UNOPENED, OPEN, UNUSABLE = range(3)


class Group(Record):
    """A group is all pieces of one kind and color. Their placing is one digit of an index."""

    piece: Piece
    factor: int  # the digit's place value


class Encoding(Record):
    """An encoding says how positions are numbered; see `indexing`."""

    leaders: Annotated[Array[Piece], MOST_PIECES]  # two or three single pieces, or one side's pawns
    leader_count: int
    leader_factor: int
    group_count: int
    groups: Annotated[Array[Group], MOST_PIECES]


class Values(Record):
    """These are the values of all indices, compressed; see `decompression`."""

    is_constant: bool
    constant: int
    file: Pointer[UInt8]  # the next four are offsets in it
    pairs: int
    sparse_index: int
    block_lengths: int
    blocks: int
    span_bits: int  # the sparse index has an entry for every 2 ** span_bits values
    block_bits: int  # a block has 2 ** block_bits bytes
    block_count: int
    block_length_count: int  # a few more, as the sparse index may point beyond the last block
    shortest_code: int
    first_codes: Annotated[Array[int], LONGEST_CODE + 1]  # by length, padded with zero bits
    first_symbols: Annotated[Array[int], LONGEST_CODE + 1]  # what those codes stand for
    symbol_count: int
    symbol_lengths: Annotated[Array[UInt16], MOST_SYMBOLS]  # how many values each stands for


class Part(Record):
    """A part has a table's positions with one side to move, and the leading pawn on one file."""

    encoding: Encoding
    values: Values


class Table(Record):
    """A table is one file. Until it is open, only its key is known."""

    key: int  # of its ending
    state: Annotated[int, SHARED]
    white: Material
    is_symmetric: bool  # both sides have the same material
    leading_pawn: Piece  # or NO_PIECE
    parts: Pointer[Part]  # by the leading pawn's file, and then by the side to move


class WdlTables(Record):
    """These are all WDL tables that were found. Any number of threads may probe them at once."""

    most_pieces: int
    count: int
    tables: Pointer[Table]  # in the order of their keys
    opener: int  # the address of a function that opens a table, given its place in `tables`
