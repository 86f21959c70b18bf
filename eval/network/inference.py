"""The network in play.

Each side has a view of the board: for every hidden neuron, the sum of one weight for each man.
A move changes two to four of those terms, so a view follows from the one before it.
"""

from typing import Annotated

from core.bitboards import (
    BLACK,
    KING,
    NO_PIECE,
    ROOK,
    WHITE,
    Color,
    Piece,
    Square,
    forward,
    opponent,
    piece_of,
    without_lowest,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import divide, lowest_bit, popcount
from core.jit.records import Array, Int32, Record
from core.jit.vectors import SHORTS, Shorts, Sums, clip, multiply_in_pairs, no_sums, total
from core.legality import castled_king_square, castled_rook_square
from core.moves import CASTLING, EN_PASSANT, NO_MOVE, Move, flag_of, origin_of, target_of
from core.position import Position, king_square, occupied_squares
from eval.evaluator import MAX_EVALUATION
from eval.network.inputs import bucket_of, input_of, turn_for
from eval.network.shape import (
    BUCKETS,
    CENTIPAWNS_PER_LOGIT,
    HIDDEN_ONE,
    INPUTS,
    MAX_WIDTH,
    OUTPUT_ONE,
)

Row = int  # where a row starts, which has a number for each hidden neuron

LONGEST_ROW = MAX_WIDTH // SHORTS


class Weights(Record):
    """Rows follow each other without gaps, so a narrow network takes little of the cache."""

    hidden: Annotated[Array[Shorts], INPUTS * LONGEST_ROW]  # a row for each input
    hidden_bias: Annotated[Array[Shorts], LONGEST_ROW]
    output: Annotated[Array[Shorts], BUCKETS * 2 * LONGEST_ROW]  # for the mover's view first
    output_bias: Annotated[Array[Int32], BUCKETS]
    row_length: int  # in vectors


class Views(Record):
    """White's row, then Black's. A spare vector spreads the plies' views over the cache."""

    sums: Annotated[Array[Shorts], 2 * LONGEST_ROW + 1]


@inline
def turn_in(pos: Position, viewer: Color) -> Square:
    return turn_for(viewer, king_square(pos, viewer))


@inline
def row_of(weights: Weights, viewer: Color, turn: Square, piece: Piece, square: Square) -> Row:
    return input_of(viewer, turn, piece, square) * weights.row_length


@compiled
def set_view(weights: Weights, pos: Position, viewer: Color, views: Views) -> None:
    """From scratch."""
    view, turn = viewer * weights.row_length, turn_in(pos, viewer)
    for part in range(weights.row_length):
        views.sums[view + part] = weights.hidden_bias[part]
    squares = occupied_squares(pos)
    while squares:
        square = lowest_bit(squares)
        row = row_of(weights, viewer, turn, pos.board[square], square)
        for part in range(weights.row_length):
            views.sums[view + part] = views.sums[view + part] + weights.hidden[row + part]
        squares = without_lowest(squares)


@exported
def set_views(weights: Weights, pos: Position, views: Views) -> None:
    set_view(weights, pos, WHITE, views)
    set_view(weights, pos, BLACK, views)


@exported
def update_views(
    weights: Weights, before: Position, move: Move, after: Position, old: Views, new: Views
) -> None:
    """The move may be a pass."""
    for viewer in range(2):
        if move == NO_MOVE:
            shift(weights, viewer, old, new, 0, 0)
        elif turn_in(before, viewer) != turn_in(after, viewer):
            set_view(weights, after, viewer, new)
        else:
            update_view(weights, before, move, after, viewer, old, new)


@inline
def update_view(
    weights: Weights,
    before: Position,
    move: Move,
    after: Position,
    viewer: Color,
    old: Views,
    new: Views,
) -> None:
    us, turn = before.side, turn_in(after, viewer)
    origin, target = origin_of(move), target_of(move)
    lifted = row_of(weights, viewer, turn, before.board[origin], origin)
    if flag_of(move) == CASTLING:
        king, rook = piece_of(us, KING), piece_of(us, ROOK)
        king_placed = row_of(weights, viewer, turn, king, castled_king_square(origin, target))
        rook_placed = row_of(weights, viewer, turn, rook, castled_rook_square(origin, target))
        shift(weights, viewer, old, new, lifted, king_placed)
        shift(weights, viewer, new, new, row_of(weights, viewer, turn, rook, target), rook_placed)
        return
    placed = row_of(weights, viewer, turn, after.board[target], target)
    victim = target - forward(us) if flag_of(move) == EN_PASSANT else target
    if before.board[victim] == NO_PIECE:
        shift(weights, viewer, old, new, lifted, placed)
    else:
        taken = row_of(weights, viewer, turn, before.board[victim], victim)
        shift_and_take(weights, viewer, old, new, lifted, placed, taken)


@inline
def shift(
    weights: Weights, viewer: Color, old: Views, new: Views, lifted: Row, placed: Row
) -> None:
    view, hidden = viewer * weights.row_length, weights.hidden
    for part in range(weights.row_length):
        change = hidden[placed + part] - hidden[lifted + part]
        new.sums[view + part] = old.sums[view + part] + change


@inline
def shift_and_take(
    weights: Weights, viewer: Color, old: Views, new: Views, lifted: Row, placed: Row, taken: Row
) -> None:
    view, hidden = viewer * weights.row_length, weights.hidden
    for part in range(weights.row_length):
        change = hidden[placed + part] - hidden[lifted + part] - hidden[taken + part]
        new.sums[view + part] = old.sums[view + part] + change


@exported
def network_score(weights: Weights, pos: Position, views: Views) -> int:
    """In centipawns for the side to move."""
    length, bucket = weights.row_length, bucket_of(popcount(occupied_squares(pos)))
    ours, theirs, output = pos.side * length, opponent(pos.side) * length, 2 * bucket * length
    sums = no_sums()
    for part in range(length):
        sums = sums + weighted(views.sums[ours + part], weights.output[output + part])
        sums = sums + weighted(views.sums[theirs + part], weights.output[output + length + part])
    logit = total(sums) + weights.output_bias[bucket] * HIDDEN_ONE
    score = divide(logit * CENTIPAWNS_PER_LOGIT, HIDDEN_ONE * HIDDEN_ONE * OUTPUT_ONE)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@inline
def weighted(neurons: Shorts, output_weights: Shorts) -> Sums:
    """Each neuron is clipped and squared. In this order, the first product fits in 16 bits."""
    active = clip(neurons, HIDDEN_ONE)
    return multiply_in_pairs(active * output_weights, active)
