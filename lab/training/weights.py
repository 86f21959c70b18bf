"""A network's weights in floating point, in one array that is laid out for the compiled passes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.jit.records import fresh_pages
from eval.network.file import Network, layout
from eval.network.shape import BUCKETS, INPUTS, MAX_OUTPUT_WEIGHT, QA, QB
from lab.training.compiled.passes import BIAS_ROW, OUTPUT_ROWS, ROWS
from lab.training.compiled.tiles import TILE

Floats = NDArray[np.float32]

WEIGHT_LIMIT = MAX_OUTPUT_WEIGHT / QB
FIRST_HIDDEN_SPREAD, FIRST_HIDDEN_BIAS = 0.05, 0.2  # most neurons start between the two clips
STORED_ONE = {
    "hidden": QA,
    "hidden_bias": QA,
    "output": QB,
    "output_bias": QA * QB,
}


class Parts(NamedTuple):
    """Accumulator of the array. The last two axes of the first three are tile and neuron."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats


def aligned_zeros(count: int) -> Floats:
    return np.frombuffer(fresh_pages(4 * count), np.float32)


def blank_weights(width: int) -> Floats:
    """The tiles, and one more row for the output biases."""
    return aligned_zeros(width * ROWS + TILE)


def width_of(weights: Floats) -> int:
    return (len(weights) - TILE) // ROWS


def parts_of(weights: Floats) -> Parts:
    rows = weights[:-TILE].reshape(-1, ROWS, TILE).swapaxes(0, 1)
    return Parts(rows[:INPUTS], rows[BIAS_ROW], rows[OUTPUT_ROWS:], weights[-TILE:][:BUCKETS])


def first_weights(width: int, seed: int, start: Network | None = None) -> Floats:
    """Neurons that `start` lacks begin with no say in the output, so it scores as it did."""
    weights, chance = blank_weights(width), np.random.default_rng(seed)
    parts = parts_of(weights)
    parts.hidden[:] = chance.normal(0, FIRST_HIDDEN_SPREAD, parts.hidden.shape)
    parts.hidden_bias[:] = FIRST_HIDDEN_BIAS
    if start is None:
        for_mover = chance.normal(0, width**-0.5, parts.hidden_bias.shape)
        parts.output[0::2], parts.output[1::2] = for_mover, -for_mover
        return weights
    for name, numbers in start.parts().items():
        part = getattr(parts, name)
        known = part if part.ndim == 1 else part[..., : start.width // TILE, :]
        known[:] = np.reshape(numbers, known.shape) / STORED_ONE[name]
    return weights


def dequantised(network: Network) -> Floats:
    return first_weights(network.width, 0, network)


def quantised(weights: Floats) -> Network:
    parts, width = parts_of(weights), width_of(weights)
    body = b"".join(
        np.round(getattr(parts, name) * STORED_ONE[name]).astype(f"<{code}").tobytes()
        for name, (code, _) in layout(width).items()
    )
    return Network(width, body)
