"""How a network is shown a position, in play and in training."""

from core.bitboards import PAWN, Color, Piece, Square, color_of, file_of, kind_of, relative_square
from core.jit.functions import inline
from eval.network.shape import MEN_IN_BUCKET


@inline
def turn_for(viewer: Color, king: Square) -> Square:
    """What to xor squares with: a side sees itself at the bottom, with its king on the left."""
    return relative_square(viewer, 7 if file_of(king) >= 4 else 0)


@inline
def input_of(viewer: Color, turn: Square, piece: Piece, square: Square) -> int:
    man = 6 * (color_of(piece) ^ viewer) + kind_of(piece) - PAWN
    return 64 * man + (square ^ turn)


@inline
def bucket_of(men: int) -> int:
    return (men - 1) // MEN_IN_BUCKET
