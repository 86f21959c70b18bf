"""Runs the compiled passes over a batch, with the tiles shared among threads."""

import ctypes
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
from scipy.special import expit

from core.jit.records import memory_of, new_aligned
from core.jit.vectors import Shorts
from eval.network.inputs import output_bucket_of
from eval.network.shape import ADVANTAGE, INPUTS, OUTPUT_BUCKETS, QA
from lab.arrays import aligned_zeros, pointer_into
from lab.data.position_file import Positions, in_batches, records_of
from lab.training.compiled.adam import AdamSettings, adam_step
from lab.training.compiled.inputs import MOST_PIECES, BatchInputs, Perspective, read_inputs
from lab.training.compiled.model import TiledModel, quantise_tile
from lab.training.compiled.passes import RUN, Activations, TileGradient, forward_pass, learn_tile
from lab.training.compiled.tiles import MOST_WHOLE, TILE, Tile
from lab.training.heads import Logits, logits_from
from lab.training.neuron_order import order_for
from lab.training.state import State
from lab.training.weights import Floats, Shape

POSITIONS_SCORED_AT_ONCE = 8192
HEADROOM = 3  # standard deviations of a run's summed deltas that fit in 16 bits


class SortedBatch:
    """This holds positions as the passes read them. The kernel must be loaded."""

    def __init__(self, shape: Shape, positions: Positions) -> None:
        count, self.inputs = 2 * len(positions), BatchInputs()
        self.places = np.empty(count, np.int32)
        piece_counts: Any = np.bitwise_count(positions["occupied"])
        self.output_buckets = output_bucket_of(piece_counts)
        memory_of(self.inputs.king_layout)[:] = bytes(shape.king_layout)
        self.inputs.places = pointer_into(self.places, ctypes.c_int32)
        self.inputs.perspectives = pointer_into(np.empty(count, Perspective), Perspective)
        self.inputs.inputs = pointer_into(np.empty(count * MOST_PIECES, np.uint16), ctypes.c_uint16)
        read_inputs(self.inputs, records_of(positions), len(positions))


class Learner:
    """A learner lowers the squared error of the expected points. Use it in a `with` statement."""

    def __init__(self, state: State, threads: int = 1) -> None:
        self._state = state
        self._shape = shape = state.shape
        self._output_bias = shape.parts_of(state.weights).output_bias
        self.model, self.activations = TiledModel(), Activations()
        self.model.king_buckets, self.model.heads = shape.king_buckets, shape.heads
        for name in ("weights", "means", "squares"):
            setattr(self.model, name, pointer_into(getattr(state, name), Tile))
        quantised = aligned_zeros(shape.king_buckets * INPUTS * shape.width, np.int16)
        self.model.quantised = pointer_into(quantised, Shorts)
        self._quantise()
        self._partial_outputs, self._sums = np.empty(0, np.float32), np.empty(0, np.int16)

        self._gradients = [new_gradient(shape) for _ in range(min(threads, shape.tiles))]
        self._pool = ThreadPoolExecutor(len(self._gradients))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    def logits(self, positions: Positions) -> Floats:
        """Return the log-odds of scoring, for the side to move."""
        parts = in_batches(positions, POSITIONS_SCORED_AT_ONCE)
        return np.concatenate([self._forward(SortedBatch(self._shape, it)).values for it in parts])

    def learn(
        self, batch: SortedBatch, targets: Floats, shared: AdamSettings, own: AdamSettings
    ) -> float:
        """Take one step, and return the summed loss before it."""
        loss, output_bias_gradient = self.find_deltas(batch, targets)
        shared_settings, own_settings = (
            pointer_into(np.array(it, np.float32), ctypes.c_float) for it in (shared, own)
        )
        self._share(
            lambda gradient, tile: learn_tile(
                self.model,
                batch.inputs,
                self.activations,
                gradient,
                shared_settings,
                own_settings,
                tile,
            )
        )
        last_row = self._shape.tiles * self._shape.rows
        adam_step(
            self.model, last_row, pointer_into(output_bias_gradient, Tile), shared_settings, 0, 1
        )
        return loss

    def find_deltas(self, batch: SortedBatch, targets: Floats) -> tuple[float, Floats]:
        """Get ready for the backward pass. Return the loss, and its gradient by output bias."""
        logits, slopes = self._forward(batch)
        points = expit(logits)
        errors = points - targets
        deltas = 2 * errors * points * (1 - points) * slopes

        # The unit is as fine as it can be without a run's sum overflowing. If one does after all,
        # as may happen in the first steps, it saturates, which only clips the gradient.
        usual_sum = math.sqrt(np.square(deltas).sum(axis=0).mean() * min(RUN, len(batch.places)))
        unit = max(HEADROOM * usual_sum / MOST_WHOLE, 1e-20)
        by_place = np.empty((len(deltas), len(batch.places)), np.float32)
        gradient = np.zeros((TILE // OUTPUT_BUCKETS, OUTPUT_BUCKETS), np.float32)  # one tile
        for head, of_head in enumerate(deltas):
            by_place[head][batch.places] = np.repeat(of_head / unit, 2)
            gradient[head] = np.bincount(batch.output_buckets, of_head, OUTPUT_BUCKETS)
        self.activations.deltas = pointer_into(by_place, ctypes.c_float)
        self.activations.delta_unit = pointer_into(np.array([unit], np.float32), ctypes.c_float)
        return float(np.square(errors).sum()), gradient.ravel()

    def reorder_neurons(self, positions: Positions) -> None:
        """Put neurons that are on together in these positions into the same tiles."""
        shape, state = self._shape, self._state
        self._forward(SortedBatch(shape, positions))
        sums = self._sums[: 2 * len(positions) * shape.width].reshape(shape.tiles, -1, TILE)
        order = order_for(np.hstack(list(sums)) > 0)
        for weights in (state.weights, state.means, state.squares):
            rows = shape.rows_of(weights)
            rows[:] = rows.reshape(-1, shape.width).take(order, axis=1).reshape(rows.shape)
        self._quantise()

    def _quantise(self) -> None:
        for tile in range(self._shape.tiles):
            quantise_tile(self.model, tile)

    def _forward(self, batch: SortedBatch) -> Logits:
        tiles, heads = self._shape.tiles, self._shape.heads
        size = tiles * len(batch.places)
        if len(self._partial_outputs) < size * heads:
            self._partial_outputs = aligned_zeros(size * heads, np.float32)
            self.activations.partial_outputs = pointer_into(self._partial_outputs, ctypes.c_float)
            self._sums = aligned_zeros(size * TILE, np.int16)
            self.activations.sums = pointer_into(self._sums, Shorts)
        self._share(lambda _, tile: forward_pass(self.model, batch.inputs, self.activations, tile))
        by_tile = self._partial_outputs[: size * heads].reshape(tiles, heads, -1)
        by_perspective = by_tile.sum(axis=0).take(batch.places, axis=1)
        outputs = by_perspective[:, 0::2] + by_perspective[:, 1::2]
        outputs[ADVANTAGE] /= QA**2  # its neurons were squared
        outputs[ADVANTAGE + 1 :] /= QA
        return logits_from(outputs + self._output_bias.take(batch.output_buckets, axis=1))

    def _share(self, work: Callable[[TileGradient, int], None]) -> None:
        """Do the work for each tile, on whichever thread is free: the reader holds some up."""
        tiles = iter(range(self._shape.tiles))

        def take_tiles(gradient: TileGradient) -> None:
            for tile in tiles:
                work(gradient, tile)

        others = [self._pool.submit(take_tiles, it) for it in self._gradients[1:]]
        take_tiles(self._gradients[0])
        for other in others:
            other.result()


def new_gradient(shape: Shape) -> TileGradient:
    gradient = new_aligned(TileGradient)
    rows = aligned_zeros(shape.rows * TILE, np.float32)
    gradient.rows = pointer_into(rows, Tile)
    return gradient
