"""Squares, pieces and bitboards: sets of squares in 64 bits. a1 is bit 0, h1 bit 7, h8 bit 63."""

from core.jit.functions import inline, tabulated
from core.jit.intrinsics import rotate_left
from core.jit.records import UInt8, UInt64, Unsigned

Bitboard = UInt64
Square = UInt8
Color = UInt8
Kind = UInt8  # a piece type
Piece = UInt8  # a kind and a color

WHITE, BLACK = range(2)
NO_KIND, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)  # as python-chess numbers them
KINDS = 7
NO_PIECE = 0
PIECES = 16

NO_SQUARES: Bitboard = Unsigned(0)
ALL_SQUARES: Bitboard = Unsigned(2**64 - 1)
A1 = Unsigned(1)
FILE_A = Unsigned(0x0101_0101_0101_0101)
FILE_H = Unsigned(FILE_A << 7)
RANK_1 = Unsigned(0xFF)
LAST_RANKS = Unsigned(RANK_1 | RANK_1 << 56)
DARK_SQUARES = Unsigned(0xAA55_AA55_AA55_AA55)

UP = 8


@inline
def opponent(color: Color) -> Color:
    return color ^ 1


@inline
def piece_of(color: Color, kind: Kind) -> Piece:
    return color << 3 | kind


@inline
def kind_of(piece: Piece) -> Kind:
    return piece & 7


@inline
def color_of(piece: Piece) -> Color:
    return piece >> 3


@inline
def file_of(square: Square) -> int:
    return square & 7


@inline
def rank_of(square: Square) -> int:
    return square >> 3


@inline
def relative_square(color: Color, square: Square) -> Square:
    """Return the square as this side sees it, from behind its own pieces."""
    return square ^ (56 * color)


@tabulated(64, 64)
def distance(first: Square, second: Square) -> UInt8:
    """Return the Chebyshev distance, which is the number of king moves."""
    return max(abs(file_of(first) - file_of(second)), abs(rank_of(first) - rank_of(second)))


@inline
def bit(square: Square) -> Bitboard:
    return A1 << square


@inline
def contains(squares: Bitboard, square: Square) -> bool:
    return squares >> square & A1 != NO_SQUARES


@inline
def without_lowest(squares: Bitboard) -> Bitboard:
    return squares & (squares - A1)


@inline
def has_several(squares: Bitboard) -> bool:
    return without_lowest(squares) != NO_SQUARES


@inline
def relative_rank(color: Color, rank: int) -> Bitboard:
    """Return the squares of a side's own rank, counted from 0."""
    return RANK_1 << relative_square(color, 8 * rank)


@inline
def forward(color: Color) -> int:
    """Return what a step of this side's pawns adds to a square."""
    return UP - 2 * UP * color


@inline
def advanced(color: Color, squares: Bitboard) -> Bitboard:
    """Move the squares one step forward. What was on the last rank comes round to the first."""
    return rotate_left(squares, forward(color))


@inline
def west_of(squares: Bitboard) -> Bitboard:
    return (squares & ~FILE_A) >> 1


@inline
def east_of(squares: Bitboard) -> Bitboard:
    return (squares & ~FILE_H) << 1
