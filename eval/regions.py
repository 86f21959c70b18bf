"""Parts of the board that the evaluation speaks of."""

from core.attacks import king_attacks, walk
from core.bitboards import (
    FILE_A,
    NO_SQUARES,
    WHITE,
    Bitboard,
    Color,
    Square,
    bit,
    east_of,
    file_of,
    rank_of,
    relative_square,
    west_of,
)
from core.jit.functions import compiled, inline, tabulated


@inline
def own_rank(color: Color, square: Square) -> int:
    """Return the square's rank, counted from the side's own first rank, which is 0."""
    return rank_of(relative_square(color, square))


@inline
def from_edge(file: int) -> int:
    return min(file, 7 - file)


@inline
def file_through(square: Square) -> Bitboard:
    return FILE_A << file_of(square)


@inline
def beside(squares: Bitboard) -> Bitboard:
    return west_of(squares) | east_of(squares)


@tabulated(2, 64)
def front_span(color: Color, square: Square) -> Bitboard:
    return sum(map(bit, walk(square, (0, 1 if color == WHITE else -1))))


@tabulated(64)
def king_zone(king: Square) -> Bitboard:
    """Return the three by three squares around the king, moved inward if it is at an edge."""
    centre = 8 * min(max(rank_of(king), 1), 6) + min(max(file_of(king), 1), 6)
    return king_attacks(centre) | bit(centre)


@compiled
def flood_fill(king: Square, walls: Bitboard) -> Bitboard:
    """Return the squares that a king can walk to."""
    reached, before = bit(king), NO_SQUARES
    while reached != before:
        row, before = reached | beside(reached), reached
        reached |= (row | row << 8 | row >> 8) & ~walls
    return reached
