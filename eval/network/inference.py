"""The network's output layer, which turns an accumulator into a score."""

from core.bitboards import opponent
from core.jit.functions import exported, inline
from core.jit.intrinsics import divide, popcount
from core.jit.vectors import Shorts, Sums, clip, multiply_in_pairs, no_sums, total
from core.position import Position, occupied_squares
from eval.evaluator import MAX_EVALUATION
from eval.network.accumulator import Accumulator
from eval.network.inputs import output_bucket_of
from eval.network.shape import CENTIPAWNS_PER_LOGIT, QA, QB
from eval.network.weights import Weights


@exported
def network_score(weights: Weights, pos: Position, accumulator: Accumulator) -> int:
    """Return the score in centipawns, for the side to move."""
    length, bucket = weights.row_length, output_bucket_of(popcount(occupied_squares(pos)))
    ours, theirs, output = pos.side * length, opponent(pos.side) * length, 2 * bucket * length
    neurons, sums = accumulator.sums, no_sums()
    for part in range(length):
        sums = sums + weighted_screlu(neurons[ours + part], weights.output[output + part])
        sums = sums + weighted_screlu(
            neurons[theirs + part], weights.output[output + length + part]
        )
    logit = total(sums) + weights.output_bias[bucket] * QA
    score = divide(logit * CENTIPAWNS_PER_LOGIT, QA * QA * QB)
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


@inline
def weighted_screlu(neurons: Shorts, output_weights: Shorts) -> Sums:
    """SCReLU clips each neuron and squares it. In this order, the first product fits 16 bits."""
    active = clip(neurons, QA)
    return multiply_in_pairs(active * output_weights, active)
