"""The network in play.

The accumulator holds, for each perspective and hidden neuron, the sum of one weight for each piece.
A move changes two to four of those terms, so an accumulator follows from the one before it.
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
from eval.network.inputs import bucket_of, input_of, orientation_for
from eval.network.shape import (
    BUCKETS,
    CENTIPAWNS_PER_LOGIT,
    INPUTS,
    MAX_WIDTH,
    QA,
    QB,
)

Row = int  # where a row starts, which has a number for each hidden neuron

LONGEST_ROW = MAX_WIDTH // SHORTS


class Weights(Record):
    """Rows follow each other without gaps, so a narrow network takes little of the cache."""

    hidden: Annotated[Array[Shorts], INPUTS * LONGEST_ROW]  # a row for each input
    hidden_bias: Annotated[Array[Shorts], LONGEST_ROW]
    output: Annotated[Array[Shorts], BUCKETS * 2 * LONGEST_ROW]  # for the mover's side first
    output_bias: Annotated[Array[Int32], BUCKETS]
    row_length: int  # in vectors


class Accumulator(Record):
    """White's row, then Black's. A spare vector spreads accumulators over the cache."""

    sums: Annotated[Array[Shorts], 2 * LONGEST_ROW + 1]


@inline
def orientation_in(pos: Position, perspective: Color) -> Square:
    return orientation_for(perspective, king_square(pos, perspective))


@inline
def row_of(
    weights: Weights, perspective: Color, orientation: Square, piece: Piece, square: Square
) -> Row:
    return input_of(perspective, orientation, piece, square) * weights.row_length


@compiled
def refresh_perspective(
    weights: Weights, pos: Position, perspective: Color, accumulator: Accumulator
) -> None:
    """From scratch."""
    start, orientation = perspective * weights.row_length, orientation_in(pos, perspective)
    for part in range(weights.row_length):
        accumulator.sums[start + part] = weights.hidden_bias[part]
    squares = occupied_squares(pos)
    while squares:
        square = lowest_bit(squares)
        row = row_of(weights, perspective, orientation, pos.board[square], square)
        for part in range(weights.row_length):
            accumulator.sums[start + part] = (
                accumulator.sums[start + part] + weights.hidden[row + part]
            )
        squares = without_lowest(squares)


@exported
def refresh_accumulator(weights: Weights, pos: Position, accumulator: Accumulator) -> None:
    refresh_perspective(weights, pos, WHITE, accumulator)
    refresh_perspective(weights, pos, BLACK, accumulator)


@exported
def update_accumulator(
    weights: Weights,
    before: Position,
    move: Move,
    after: Position,
    old: Accumulator,
    new: Accumulator,
) -> None:
    """The move may be a pass."""
    for perspective in range(2):
        if move == NO_MOVE:
            shift(weights, perspective, old, new, 0, 0)
        elif orientation_in(before, perspective) != orientation_in(after, perspective):
            refresh_perspective(weights, after, perspective, new)
        else:
            update_perspective(weights, before, move, after, perspective, old, new)


@inline
def update_perspective(
    weights: Weights,
    before: Position,
    move: Move,
    after: Position,
    perspective: Color,
    old: Accumulator,
    new: Accumulator,
) -> None:
    us, orientation = before.side, orientation_in(after, perspective)
    origin, target = origin_of(move), target_of(move)
    lifted = row_of(weights, perspective, orientation, before.board[origin], origin)
    if flag_of(move) == CASTLING:
        king, rook = piece_of(us, KING), piece_of(us, ROOK)
        king_placed = row_of(
            weights, perspective, orientation, king, castled_king_square(origin, target)
        )
        rook_placed = row_of(
            weights, perspective, orientation, rook, castled_rook_square(origin, target)
        )
        shift(weights, perspective, old, new, lifted, king_placed)
        shift(
            weights,
            perspective,
            new,
            new,
            row_of(weights, perspective, orientation, rook, target),
            rook_placed,
        )
        return
    placed = row_of(weights, perspective, orientation, after.board[target], target)
    victim = target - forward(us) if flag_of(move) == EN_PASSANT else target
    if before.board[victim] == NO_PIECE:
        shift(weights, perspective, old, new, lifted, placed)
    else:
        taken = row_of(weights, perspective, orientation, before.board[victim], victim)
        shift_and_take(weights, perspective, old, new, lifted, placed, taken)


@inline
def shift(
    weights: Weights,
    perspective: Color,
    old: Accumulator,
    new: Accumulator,
    lifted: Row,
    placed: Row,
) -> None:
    start, hidden = perspective * weights.row_length, weights.hidden
    for part in range(weights.row_length):
        change = hidden[placed + part] - hidden[lifted + part]
        new.sums[start + part] = old.sums[start + part] + change


@inline
def shift_and_take(
    weights: Weights,
    perspective: Color,
    old: Accumulator,
    new: Accumulator,
    lifted: Row,
    placed: Row,
    taken: Row,
) -> None:
    start, hidden = perspective * weights.row_length, weights.hidden
    for part in range(weights.row_length):
        change = hidden[placed + part] - hidden[lifted + part] - hidden[taken + part]
        new.sums[start + part] = old.sums[start + part] + change


@exported
def network_score(weights: Weights, pos: Position, accumulator: Accumulator) -> int:
    """In centipawns for the side to move."""
    length, bucket = weights.row_length, bucket_of(popcount(occupied_squares(pos)))
    ours, theirs, output = pos.side * length, opponent(pos.side) * length, 2 * bucket * length
    sums = no_sums()
    for part in range(length):
        sums = sums + weighted(accumulator.sums[ours + part], weights.output[output + part])
        sums = sums + weighted(
            accumulator.sums[theirs + part], weights.output[output + length + part]
        )
    logit = total(sums) + weights.output_bias[bucket] * QA
    score = divide(logit * CENTIPAWNS_PER_LOGIT, QA * QA * QB)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@inline
def weighted(neurons: Shorts, output_weights: Shorts) -> Sums:
    """Each neuron is clipped and squared. In this order, the first product fits in 16 bits."""
    active = clip(neurons, QA)
    return multiply_in_pairs(active * output_weights, active)
