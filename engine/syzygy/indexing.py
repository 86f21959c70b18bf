"""A position's index: its number among the positions of its table.

The board is first mirrored so that the leading pieces stand in one corner of it, as a table holds
only one of a position's mirror images. The index is then a number of mixed radix: the placing of
the leaders is one digit, and that of each further group of like pieces is another.
"""

import functools
import itertools
import math

from core.bitboards import (
    A1,
    NO_SQUARES,
    PAWN,
    RANK_1,
    Bitboard,
    Color,
    Piece,
    Square,
    bit,
    color_of,
    distance,
    file_of,
    kind_of,
    rank_of,
    without_lowest,
)
from core.jit.functions import compiled, inline, tabulated
from core.jit.intrinsics import highest_bit, lowest_bit, popcount
from core.jit.records import Int32, UInt8, UInt16
from core.position import Position, pieces
from engine.syzygy.records import MOST_PIECES, Encoding

Symmetry = int  # any of the following three, in this order

MIRROR_FILES, MIRROR_RANKS, MIRROR_DIAGONAL = 7, 56, 64

PLACINGS = {2: 462, 3: 31_332}  # how many `leader_placings` there are
PAWN_SQUARES = 48
PAWN_FILES = 4  # a to d, as the others are their mirror images
PAWN_SQUARES_BY_FILE = PAWN_SQUARES // PAWN_FILES


@inline
def index_of(encoding: Encoding, pos: Position, swap: Color) -> int:
    """Return the position's index. If `swap` is 1, the table has the colors the other way round."""
    if kind_of(encoding.leaders[0]) == PAWN:
        pawns = squares_of(pos, encoding.leaders[0], swap)
        symmetry = pawn_symmetry(pawns, swap)
        taken = mirrored_set(pawns, symmetry)
        digit = pawn_digit(taken)
    else:
        symmetry = piece_symmetry(encoding, pos, swap)
        first = mirrored(leader_square(encoding, pos, swap, 0), symmetry)
        second = mirrored(leader_square(encoding, pos, swap, 1), symmetry)
        last = mirrored(leader_square(encoding, pos, swap, encoding.leader_count - 1), symmetry)
        taken = bit(first) | bit(second) | bit(last)
        digit = piece_digit(rank_of(first), file_of(first), second, last)

    index = digit * encoding.leader_factor
    for number in range(encoding.group_count):
        group = encoding.groups[number]
        squares = mirrored_set(squares_of(pos, group.piece, swap), symmetry)
        closed = taken | RANK_1 if kind_of(group.piece) == PAWN else taken
        index += combination_number(squares, closed) * group.factor
        taken |= squares
    return index


@inline
def squares_of(pos: Position, piece: Piece, swap: Color) -> Bitboard:
    return pieces(pos, color_of(piece) ^ swap, kind_of(piece))


@tabulated(64, 2 * MIRROR_DIAGONAL)
def mirrored(square: Square, symmetry: Symmetry) -> Square:
    square ^= symmetry & (MIRROR_FILES | MIRROR_RANKS)
    return 8 * file_of(square) + rank_of(square) if symmetry & MIRROR_DIAGONAL else square


@compiled
def mirrored_set(squares: Bitboard, symmetry: Symmetry) -> Bitboard:
    images = NO_SQUARES
    while squares:
        images |= bit(mirrored(lowest_bit(squares), symmetry))
        squares = without_lowest(squares)
    return images


@compiled
def combination_number(squares: Bitboard, closed: Bitboard) -> int:
    """Number a set among those of its size that avoid the `closed` squares.

    This is the combinatorial number system: each member adds the sets that end below it.
    """
    number, size = 0, 0
    while squares:
        square, size = lowest_bit(squares), size + 1
        number += binomial(square - popcount(closed & (bit(square) - A1)), size)
        squares = without_lowest(squares)
    return number


@tabulated(64, MOST_PIECES - 1)
def binomial(count: int, chosen: int) -> Int32:
    return math.comb(count, chosen)


# Without pawns, the leaders are three pieces that have no twin, or else the two kings.


@inline
def leader_square(encoding: Encoding, pos: Position, swap: Color, leader: int) -> Square:
    return lowest_bit(squares_of(pos, encoding.leaders[leader], swap))


@inline
def piece_symmetry(encoding: Encoding, pos: Position, swap: Color) -> Symmetry:
    """Bring the first leader into a1-d4, and the first one that is off a1-h8 below that line."""
    first = leader_square(encoding, pos, swap, 0)
    symmetry = MIRROR_FILES * (file_of(first) >= 4) | MIRROR_RANKS * (rank_of(first) >= 4)
    for leader in range(encoding.leader_count):
        square = leader_square(encoding, pos, swap, leader) ^ symmetry
        if rank_of(square) != file_of(square):
            return symmetry | MIRROR_DIAGONAL * (rank_of(square) > file_of(square))
    return symmetry


@functools.cache
def leader_placings(count: int) -> dict[tuple[Square, ...], int]:
    """Number the placings that `piece_symmetry` leaves. Those that begin on a1-h8 come last."""
    corner = [square for square in range(32) if file_of(square) < 4]
    placings = []
    for squares in itertools.product(corner, *[range(64)] * (count - 1)):
        heights = [rank_of(square) - file_of(square) for square in squares]
        on_diagonal = len(list(itertools.takewhile(lambda height: height == 0, heights)))
        is_below = on_diagonal == count or heights[on_diagonal] < 0
        is_legal = distance(*squares) > 1 if count == 2 else len(set(squares)) == count
        if is_below and is_legal:
            placings.append((on_diagonal, squares))
    return {squares: number for number, (_, squares) in enumerate(sorted(placings))}


@tabulated(4, 4, 64, 64)
def piece_digit(first_rank: int, first_file: int, second: Square, last: Square) -> UInt16:
    """Return the number of the leaders' placing. Of two leaders, the second is the last."""
    first = 8 * first_rank + first_file
    squares = (first, second) if second == last else (first, second, last)
    return leader_placings(len(squares)).get(squares, 0)


# With pawns, the leaders are one side's pawns, and the leading pawn is that of the highest number.


@tabulated(64)
def pawn_number(square: Square) -> UInt8:
    """Number the squares from 47 down, in the order a2, h2, a3, h3, ..., a7, h7, b2, g2, ..."""
    file, rank = file_of(square), rank_of(square)
    place = PAWN_SQUARES_BY_FILE * min(file, 7 - file) + 2 * (rank - 1) + (file >= 4)
    return PAWN_SQUARES - 1 - place if 1 <= rank <= 6 else 0


@compiled
def pawn_numbers(pawns: Bitboard, symmetry: Symmetry) -> Bitboard:
    numbers = NO_SQUARES
    while pawns:
        numbers |= bit(pawn_number(mirrored(lowest_bit(pawns), symmetry)))
        pawns = without_lowest(pawns)
    return numbers


@inline
def leading_file(pawns: Bitboard) -> int:
    """Return the leading pawn's distance from the edge, which selects a part of the table."""
    return PAWN_FILES - 1 - highest_bit(pawn_numbers(pawns, 0)) // PAWN_SQUARES_BY_FILE


@inline
def pawn_symmetry(pawns: Bitboard, swap: Color) -> Symmetry:
    """Let the table's White move up the board, and bring the leading pawn to the queenside."""
    symmetry = MIRROR_RANKS * swap
    is_on_kingside = highest_bit(pawn_numbers(pawns, symmetry)) % 2 == 0
    return symmetry | MIRROR_FILES * is_on_kingside


@inline
def pawn_digit(pawns: Bitboard) -> int:
    numbers = pawn_numbers(pawns, 0)
    leading = highest_bit(numbers)
    followers = combination_number(numbers ^ bit(leading), NO_SQUARES)
    return placings_behind(leading, popcount(pawns)) + followers


@tabulated(PAWN_SQUARES, MOST_PIECES - 1)
def placings_behind(leading: int, count: int) -> Int32:
    """Count the placings of so many pawns whose leading one is further back on the same file."""
    next_file = (leading // PAWN_SQUARES_BY_FILE + 1) * PAWN_SQUARES_BY_FILE
    return sum(math.comb(it, count - 1) for it in range(leading + 2, next_file, 2)) if count else 0


def pawn_placings(file: int, count: int) -> int:
    """Count the placings of so many pawns whose leading one is on this file."""
    return sum(math.comb(pawn_number(8 * rank + file), count - 1) for rank in range(1, 7))
