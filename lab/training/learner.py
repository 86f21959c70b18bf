"""One thread's share of the work: losses and gradients for part of a batch."""

import ctypes
from typing import Any

import numpy as np
from scipy.special import expit

from eval.network.inputs import bucket_of
from eval.network.shape import BUCKETS
from lab.data.position_file import Positions, pointer_to
from lab.training.compiled.passes import CHUNK, Chunk, backward, forward, read_inputs
from lab.training.compiled.tiles import TILE, Tile
from lab.training.examples import Batch
from lab.training.weights import Floats, aligned_zeros, blank_weights, parts_of, width_of


class Learner:
    """The loss is the squared error of the expected points. The kernel must be loaded."""

    def __init__(self, weights: Floats) -> None:
        width = width_of(weights)
        self.gradient = blank_weights(width)
        self._output_bias = parts_of(weights).output_bias
        self._logits, self._slopes = aligned_zeros(CHUNK), aligned_zeros(CHUNK)
        self._chunk = chunk = Chunk()
        chunk.tiles = width // TILE
        chunk.weights, chunk.gradient = tiles_in(weights), tiles_in(self.gradient)
        chunk.active = tiles_in(aligned_zeros(2 * CHUNK * width))
        chunk.logits, chunk.slopes = floats_in(self._logits), floats_in(self._slopes)

    def logits(self, positions: Positions) -> Floats:
        """For the side to move."""
        chunks = (positions[start : start + CHUNK] for start in range(0, len(positions), CHUNK))
        return np.concatenate([self._forward(chunk).copy() for chunk in chunks])

    def learn(self, batch: Batch) -> float:
        """Adds the gradient of the summed loss to `gradient`, and returns that sum."""
        loss, bias_gradient = 0.0, parts_of(self.gradient).output_bias
        for start in range(0, len(batch.positions), CHUNK):
            positions = batch.positions[start : start + CHUNK]
            points = expit(self._forward(positions))
            errors = points - batch.targets[start : start + CHUNK]
            slopes = self._slopes[: len(positions)] = 2 * errors * points * (1 - points)
            backward(self._chunk)
            bias_gradient += np.bincount(buckets_of(positions), slopes, BUCKETS)
            loss += float(np.square(errors).sum())
        return loss

    def _forward(self, positions: Positions) -> Floats:
        logits = self._logits[: len(positions)]
        logits[:] = self._output_bias[buckets_of(positions)]
        read_inputs(self._chunk, pointer_to(positions), len(positions))
        forward(self._chunk)
        return logits


def buckets_of(positions: Positions) -> Any:
    piece_counts: Any = np.bitwise_count(positions["occupied"])
    return bucket_of(piece_counts)


def tiles_in(array: Floats) -> Any:
    """The pointer keeps the array alive."""
    return ctypes.cast((ctypes.c_char * array.nbytes).from_buffer(array.data), ctypes.POINTER(Tile))


def floats_in(array: Floats) -> Any:
    return array.ctypes.data_as(ctypes.POINTER(ctypes.c_float))
