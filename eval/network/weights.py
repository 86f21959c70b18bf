"""A network's weights, where compiled code can read them."""

from array import array
from typing import Annotated

from core.jit.records import Array, Int32, Record, UInt8, memory_of, new_aligned
from core.jit.vectors import SHORTS, Bytes, Shorts
from eval.network.file import Network
from eval.network.shape import (
    HEADS,
    INPUTS,
    KING_SQUARES,
    MAX_KING_BUCKETS,
    MAX_WIDTH,
    OUTPUT_BUCKETS,
)

LONGEST_ROW = MAX_WIDTH // SHORTS  # a row has one number for each hidden neuron


class Weights(Record):
    """Rows follow each other without gaps, so a small network touches little of this memory."""

    hidden_bias: Annotated[Array[Shorts], LONGEST_ROW]
    # A bucket has the mover's row first. In bytes, the rows take less of the processor's cache.
    output: Annotated[Array[Array[Bytes]], HEADS, OUTPUT_BUCKETS * 2 * LONGEST_ROW]
    output_bias: Annotated[Array[Array[Int32]], HEADS, OUTPUT_BUCKETS]
    king_layout: Annotated[Array[UInt8], KING_SQUARES]
    hidden: Annotated[Array[Shorts], MAX_KING_BUCKETS * INPUTS * LONGEST_ROW]
    row_length: int  # in vectors


def weights_of(network: Network) -> Weights:
    weights = new_aligned(Weights)
    weights.row_length = network.width // SHORTS
    memory_of(weights.king_layout)[:] = bytes(network.king_layout)
    parts = network.parts()
    output, size = array("b", parts.pop("output")).tobytes(), OUTPUT_BUCKETS * 2 * network.width
    for head in range(network.heads):  # a gate that is left at zero changes no score
        memory_of(weights.output[head])[:size] = output[head * size : (head + 1) * size]
    for name, numbers in parts.items():
        content = memoryview(numbers).cast("B")
        memory_of(getattr(weights, name))[: len(content)] = content
    return weights
