"""The network's output layer, which turns an accumulator into a score.

Two running sums take turns, one for each perspective, so that an addition need not wait for the
one before it.
"""

from core.bitboards import BLACK, WHITE, Color
from core.jit.functions import exported, inline
from core.jit.intrinsics import divide, popcount
from core.jit.vectors import Shorts, Sums, clip, multiply_in_pairs, no_sums, total
from core.moves import CASTLING, NO_MOVE, Move, flag_of
from core.position import Position, occupied_squares
from eval.evaluator import MAX_EVALUATION
from eval.network.accumulator import (
    Accumulator,
    RefreshCache,
    Row,
    change_in,
    lifted_row,
    needs_refresh,
    placed_row,
    taken_row,
    update_accumulator,
)
from eval.network.inputs import output_bucket_of
from eval.network.shape import CENTIPAWNS_PER_LOGIT, QA, QB
from eval.network.weights import Weights


@exported
def network_score(weights: Weights, pos: Position, accumulator: Accumulator) -> int:
    """Return the score in centipawns, for the side to move."""
    output = output_row(weights, WHITE, pos), output_row(weights, BLACK, pos)
    length, sums, other_sums = weights.row_length, no_sums(), no_sums()
    for part in range(length):
        for side in range(2):
            neurons = accumulator.sums[side * length + part]
            sums = sums + weighted_screlu(neurons, weights.output[output[side] + part])
            sums, other_sums = other_sums, sums
    return score_of(weights, pos, sums + other_sums)


@exported
def update_and_score(
    weights: Weights,
    cache: RefreshCache,
    before: Position,
    move: Move,
    after: Position,
    old: Accumulator,
    new: Accumulator,
) -> int:
    """Do `update_accumulator` and then `network_score`, but for most moves in one pass.

    The output layer's arithmetic then fills the time in which the update waits for memory.
    """
    is_special = move == NO_MOVE or flag_of(move) == CASTLING
    if is_special or needs_refresh(weights, before.side, before, after):
        update_accumulator(weights, cache, before, move, after, old, new)
        return network_score(weights, after, new)
    placed = placed_row(weights, WHITE, after, move), placed_row(weights, BLACK, after, move)
    lifted = lifted_row(weights, WHITE, before, move), lifted_row(weights, BLACK, before, move)
    taken = taken_row(weights, WHITE, before, move), taken_row(weights, BLACK, before, move)
    output = output_row(weights, WHITE, after), output_row(weights, BLACK, after)
    length, sums, other_sums = weights.row_length, no_sums(), no_sums()
    for part in range(length):
        for side in range(2):
            change = change_in(weights, part, placed[side], lifted[side], taken[side])
            neurons = new.sums[side * length + part] = old.sums[side * length + part] + change
            sums = sums + weighted_screlu(neurons, weights.output[output[side] + part])
            sums, other_sums = other_sums, sums
    return score_of(weights, after, sums + other_sums)


@inline
def output_row(weights: Weights, side: Color, pos: Position) -> Row:
    bucket = output_bucket_of(popcount(occupied_squares(pos)))
    return (2 * bucket + (side ^ pos.side)) * weights.row_length


@inline
def score_of(weights: Weights, pos: Position, sums: Sums) -> int:
    bias = weights.output_bias[output_bucket_of(popcount(occupied_squares(pos)))]
    score = divide((total(sums) + bias * QA) * CENTIPAWNS_PER_LOGIT, QA * QA * QB)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@inline
def weighted_screlu(neurons: Shorts, output_weights: Shorts) -> Sums:
    """SCReLU clips each neuron and squares it. In this order, the first product fits 16 bits."""
    active = clip(neurons, QA)
    return multiply_in_pairs(active * output_weights, active)
