"""A network's weights, where compiled code can read them."""

from typing import Annotated

from core.jit.records import Array, Int32, Record, UInt8, memory_of, new_aligned
from core.jit.vectors import SHORTS, Shorts
from eval.network.file import Network
from eval.network.shape import INPUTS, KING_SQUARES, MAX_KING_BUCKETS, MAX_WIDTH, OUTPUT_BUCKETS

LONGEST_ROW = MAX_WIDTH // SHORTS  # a row has one number for each hidden neuron


class Weights(Record):
    """Rows follow each other without gaps, so a small network touches little of this memory."""

    hidden_bias: Annotated[Array[Shorts], LONGEST_ROW]
    output: Annotated[Array[Shorts], OUTPUT_BUCKETS * 2 * LONGEST_ROW]  # the mover's row first
    output_bias: Annotated[Array[Int32], OUTPUT_BUCKETS]
    king_layout: Annotated[Array[UInt8], KING_SQUARES]
    hidden: Annotated[Array[Shorts], MAX_KING_BUCKETS * INPUTS * LONGEST_ROW]
    row_length: int  # in vectors


def weights_of(network: Network) -> Weights:
    weights = new_aligned(Weights)
    weights.row_length = network.width // SHORTS
    memory_of(weights.king_layout)[:] = bytes(network.king_layout)
    for name, numbers in network.parts().items():
        content = memoryview(numbers).cast("B")
        memory_of(getattr(weights, name))[: len(content)] = content
    return weights
