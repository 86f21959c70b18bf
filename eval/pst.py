"""Material and piece-square tables (PST). Their sum is updated incrementally, move by move."""

from core.bitboards import (
    BLACK,
    KING,
    PAWN,
    ROOK,
    WHITE,
    Piece,
    Square,
    color_of,
    forward,
    kind_of,
    opponent,
    piece_of,
    relative_square,
    without_lowest,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import lowest_bit
from core.legality import castled_king_square, castled_rook_square
from core.moves import (
    CASTLING,
    EN_PASSANT,
    Move,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    target_of,
)
from core.position import Position, occupied_squares
from eval.evaluator import Evaluator, PackedScore, count
from eval.terms import MATERIAL, PIECE_SQUARE


@compiled
def count_piece(evaluator: Evaluator, piece: Piece, square: Square) -> None:
    color, kind = color_of(piece), kind_of(piece)
    if kind != KING:
        count(evaluator, color, MATERIAL + kind - PAWN, 1)
    in_diagram = relative_square(opponent(color), square)
    count(evaluator, color, PIECE_SQUARE + 64 * (kind - PAWN) + in_diagram, 1)


@exported
def pst_sum(evaluator: Evaluator, pos: Position) -> PackedScore:
    """Add up the material and piece-square values of the whole board, from White's side."""
    evaluator.total = 0
    squares = occupied_squares(pos)
    while squares:
        square = lowest_bit(squares)
        count_piece(evaluator, pos.board[square], square)
        squares = without_lowest(squares)
    return evaluator.total


@exported
def prepare_piece_values(evaluator: Evaluator) -> None:
    """Fill the table that `pst_change` reads. Call it whenever the weights have changed."""
    for color in (WHITE, BLACK):
        for kind in range(PAWN, KING + 1):
            for square in range(64):
                evaluator.total = 0
                count_piece(evaluator, piece_of(color, kind), square)
                evaluator.piece_values[piece_of(color, kind)][square] = evaluator.total


@inline
def pst_change(evaluator: Evaluator, pos: Position, move: Move) -> PackedScore:
    """Return what a move adds to the `pst_sum`."""
    values, us = evaluator.piece_values, pos.side
    origin, target = origin_of(move), target_of(move)
    piece = pos.board[origin]
    removed = values[piece][origin] + values[pos.board[target]][target]  # no piece is worth 0
    if flag_of(move) == CASTLING:
        king = values[piece][castled_king_square(origin, target)]
        return king + values[piece_of(us, ROOK)][castled_rook_square(origin, target)] - removed
    if flag_of(move) == EN_PASSANT:
        removed += values[piece_of(opponent(us), PAWN)][target - forward(us)]
    elif is_promotion(move):
        piece = piece_of(us, promoted_kind(move))
    return values[piece][target] - removed
