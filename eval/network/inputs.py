"""How a network is shown a position, in play and in training."""

from core.bitboards import PAWN, Color, Piece, Square, color_of, file_of, kind_of, relative_square
from core.jit.functions import inline
from eval.network.shape import PIECES_IN_BUCKET


@inline
def orientation_for(perspective: Color, king: Square) -> Square:
    """What to xor squares with: a side sees itself at the bottom, with its king on the left."""
    return relative_square(perspective, 7 if file_of(king) >= 4 else 0)


@inline
def input_of(perspective: Color, orientation: Square, piece: Piece, square: Square) -> int:
    plane = 6 * (color_of(piece) ^ perspective) + kind_of(piece) - PAWN
    return 64 * plane + (square ^ orientation)


@inline
def bucket_of(piece_count: int) -> int:
    return (piece_count - 1) // PIECES_IN_BUCKET
