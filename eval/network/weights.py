"""Puts a network where compiled code can read it."""

from core.jit.records import memory_of, new_aligned
from core.jit.vectors import SHORTS
from eval.network.file import Network
from eval.network.inference import Weights


def weights_of(network: Network) -> Weights:
    weights = new_aligned(Weights)
    weights.row_length = network.width // SHORTS
    for name, numbers in network.parts().items():
        content = numbers.tobytes()
        memory_of(getattr(weights, name))[: len(content)] = content
    return weights
