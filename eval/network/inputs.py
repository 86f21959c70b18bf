"""How a network is shown a position, in play and in training.

Each side has its own perspective: it sees itself at the bottom, with its king on the left half.
"""

from core.bitboards import (
    PAWN,
    Color,
    Piece,
    Square,
    color_of,
    file_of,
    kind_of,
    rank_of,
    relative_square,
)
from core.jit.functions import inline
from eval.network.shape import PIECES_IN_BUCKET


@inline
def is_mirrored(king: Square) -> bool:
    return file_of(king) >= 4


@inline
def oriented(perspective: Color, king: Square, square: Square) -> Square:
    """Return the square as it is seen from this perspective, whose king is on `king`."""
    return relative_square(perspective, square ^ 7 * is_mirrored(king))


@inline
def place_in_layout(perspective: Color, king: Square) -> int:
    """Return where a `KingLayout` has the bucket for this king."""
    square = oriented(perspective, king, king)
    return 4 * rank_of(square) + file_of(square)


@inline
def input_of(perspective: Color, king: Square, piece: Piece, square: Square) -> int:
    """Return the input that a piece turns on, counted within the king's bucket."""
    plane = 6 * (color_of(piece) ^ perspective) + kind_of(piece) - PAWN
    return 64 * plane + oriented(perspective, king, square)


@inline
def output_bucket_of(piece_count: int) -> int:
    return (piece_count - 1) // PIECES_IN_BUCKET
