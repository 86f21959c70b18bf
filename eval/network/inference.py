"""The network's output layer, which turns an accumulator into a score.

A sum of neurons can add terms, but not multiply them: it cannot say that opposite bishops halve
whatever lead a side has. So beside the head that gives the advantage there are two gates, named
after the terms that do this job in classical evaluations. The scale factor multiplies the
advantage. The initiative is a bonus for the side that leads, or a penalty if it cannot progress.
A network without gates has zeros for them, so that one piece of code serves all.
"""

from core.bitboards import BLACK, WHITE, Color
from core.jit.functions import exported, inline
from core.jit.intrinsics import divide, popcount
from core.jit.vectors import Bytes, Shorts, Sums, clip, multiply_in_pairs, no_sums, total, widened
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
from eval.network.shape import (
    ADVANTAGE,
    CENTIPAWNS_PER_LOGIT,
    GATE_DIVISOR,
    INITIATIVE,
    QA,
    QB,
    SCALE_FACTOR,
    SOFTSIGN_MIDPOINT,
)
from eval.network.weights import Weights

GATE_ONE = QA * QB * GATE_DIVISOR  # the sum at which a gate is 1


@exported
def network_score(weights: Weights, pos: Position, accumulator: Accumulator) -> int:
    """Return the score in centipawns, for the side to move."""
    output = output_row(weights, WHITE, pos), output_row(weights, BLACK, pos)
    length, advantage, factor, initiative = weights.row_length, no_sums(), no_sums(), no_sums()
    for part in range(length):
        for side in range(2):
            neurons = accumulator.sums[side * length + part]
            place = output[side] + part
            advantage = advantage + weighted_screlu(neurons, weights.output[ADVANTAGE][place])
            factor = factor + weighted_crelu(neurons, weights.output[SCALE_FACTOR][place])
            initiative = initiative + weighted_crelu(neurons, weights.output[INITIATIVE][place])
    return score_of(weights, pos, total(advantage), total(factor), total(initiative))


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
    length, advantage, factor, initiative = weights.row_length, no_sums(), no_sums(), no_sums()
    for part in range(length):
        for side in range(2):
            change = change_in(weights, part, placed[side], lifted[side], taken[side])
            neurons = new.sums[side * length + part] = old.sums[side * length + part] + change
            place = output[side] + part
            advantage = advantage + weighted_screlu(neurons, weights.output[ADVANTAGE][place])
            factor = factor + weighted_crelu(neurons, weights.output[SCALE_FACTOR][place])
            initiative = initiative + weighted_crelu(neurons, weights.output[INITIATIVE][place])
    return score_of(weights, after, total(advantage), total(factor), total(initiative))


@inline
def output_row(weights: Weights, side: Color, pos: Position) -> Row:
    bucket = output_bucket_of(popcount(occupied_squares(pos)))
    return (2 * bucket + (side ^ pos.side)) * weights.row_length


@inline
def weighted_screlu(neurons: Shorts, output_weights: Bytes) -> Sums:
    """SCReLU clips each neuron and squares it. In this order, the first product fits 16 bits."""
    active = clip(neurons, QA)
    return multiply_in_pairs(active * widened(output_weights), active)


@inline
def weighted_crelu(neurons: Shorts, output_weights: Bytes) -> Sums:
    """CReLU only clips. The gates lose nothing by that, and it saves a multiplication."""
    return multiply_in_pairs(clip(neurons, QA), widened(output_weights))


@inline
def score_of(weights: Weights, pos: Position, advantage: int, factor: int, initiative: int) -> int:
    """Turn the heads' sums into lead * (1 + factor) + initiative * softsign(lead), in centipawns.

    Softsign rises smoothly from -1 to 1, so the score does not jump when the lead changes sides.
    """
    bucket, biases = output_bucket_of(popcount(occupied_squares(pos))), weights.output_bias
    advantage += biases[ADVANTAGE][bucket] * QA
    factor += biases[SCALE_FACTOR][bucket]
    initiative += biases[INITIATIVE][bucket]
    lead = within_limits(divide(advantage * CENTIPAWNS_PER_LOGIT, QA * QA * QB))
    softened = SOFTSIGN_MIDPOINT + abs(lead)
    gates = factor * softened + initiative * CENTIPAWNS_PER_LOGIT  # over one denominator
    return within_limits(lead + divide(lead * gates, GATE_ONE * softened))


@inline
def within_limits(score: int) -> int:
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))
