"""A network's weights in floating point, in one array that is laid out for the compiled passes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eval.network.file import Network, part_sizes
from eval.network.shape import (
    INPUTS,
    MAX_OUTPUT_WEIGHT,
    ONE_KING_BUCKET,
    OUTPUT_BUCKETS,
    QA,
    QB,
    KingLayout,
    buckets_in,
)
from lab.arrays import aligned_zeros
from lab.training.compiled.model import (
    BIAS_ROW,
    OUTPUT_ROWS,
    ROWS_IN_HEAD,
    first_own_row,
    rows_in_tile,
)
from lab.training.compiled.tiles import TILE
from lab.training.king_buckets import parent_buckets

Floats = NDArray[np.float32]

WEIGHT_LIMIT = MAX_OUTPUT_WEIGHT / QB
OWN_WEIGHT_LIMIT = 1.0  # of a bucket's own; with the shared weight, still within the file's limit
FIRST_HIDDEN_SPREAD, FIRST_HIDDEN_BIAS = 0.05, 0.2  # most neurons start between the two clips
STORED_ONE = {"hidden": QA, "hidden_bias": QA, "output": QB, "output_bias": QA * QB}


class Parts(NamedTuple):
    """These share the weights' memory. All but the last end in the axes tile and neuron."""

    shared: Floats
    own: Floats  # by bucket and input; empty with one king bucket
    hidden_bias: Floats
    output: Floats  # head after head
    output_bias: Floats  # by head and bucket


@dataclass(frozen=True)
class Shape:
    width: int
    king_layout: KingLayout = ONE_KING_BUCKET
    heads: int = 1

    @property
    def king_buckets(self) -> int:
        return buckets_in(self.king_layout)

    @property
    def tiles(self) -> int:
        return self.width // TILE

    @property
    def rows(self) -> int:
        return rows_in_tile(self.king_buckets, self.heads)

    def blank(self) -> Floats:
        """Return zeros for the tiles, and for one more row that holds the output biases."""
        return aligned_zeros(self.width * self.rows + TILE, np.float32)

    def rows_of(self, weights: Floats) -> Floats:
        """Return a view of the tiles, by row, tile and neuron."""
        return weights[:-TILE].reshape(self.tiles, -1, TILE).swapaxes(0, 1)

    def parts_of(self, weights: Floats) -> Parts:
        rows, own_rows = self.rows_of(weights), first_own_row(self.heads)
        own, output = (
            rows[own_rows:].reshape(-1, INPUTS, self.tiles, TILE),
            rows[OUTPUT_ROWS:own_rows],
        )
        output_bias = weights[-TILE:].reshape(-1, OUTPUT_BUCKETS)[: self.heads]
        return Parts(rows[:INPUTS], own, rows[BIAS_ROW], output, output_bias)


def shape_of(network: Network) -> Shape:
    return Shape(network.width, network.king_layout, network.heads)


def first_weights(shape: Shape, seed: int, start: Network | None = None) -> Floats:
    """Return random weights, or those of `start`. New neurons and gates keep its scores."""
    weights, chance = shape.blank(), np.random.default_rng(seed)
    parts = shape.parts_of(weights)
    parts.shared[:] = chance.normal(0, FIRST_HIDDEN_SPREAD, parts.shared.shape)
    parts.hidden_bias[:] = FIRST_HIDDEN_BIAS
    if start:
        _copy_in(start, shape, parts)
    else:
        for_mover = chance.normal(0, shape.width**-0.5, parts.hidden_bias.shape)
        advantage = parts.output[:ROWS_IN_HEAD]
        advantage[0::2], advantage[1::2] = for_mover, -for_mover
    return weights


def _copy_in(start: Network, shape: Shape, parts: Parts) -> None:
    known = {name: np.divide(it, STORED_ONE[name]) for name, it in start.parts().items()}
    if start.width > shape.width:
        known = _pruned(known, start.width, shape.width)
    tiles = len(known["hidden_bias"]) // TILE
    parents = parent_buckets(shape.king_layout, start.king_layout)
    hidden = known["hidden"].reshape(-1, INPUTS, tiles, TILE)[parents]
    shared = hidden[0]
    if shape.king_buckets > 1:  # the middle of the range leaves every bucket within its limit
        shared = np.clip((hidden.min(0) + hidden.max(0)) / 2, -WEIGHT_LIMIT, WEIGHT_LIMIT)
        parts.own[:, :, :tiles] = hidden - shared
    parts.shared[:, :tiles] = shared
    parts.hidden_bias[:tiles] = known["hidden_bias"].reshape(tiles, TILE)
    parts.output[: start.heads * ROWS_IN_HEAD, :tiles] = known["output"].reshape(-1, tiles, TILE)
    parts.output_bias[: start.heads] = known["output_bias"].reshape(-1, OUTPUT_BUCKETS)


def _pruned(parts: dict[str, Floats], width: int, kept: int) -> dict[str, Floats]:
    """Keep the neurons with the largest weights, which move the score most."""
    by_neuron = {name: parts[name].reshape(-1, width) for name in parts if name != "output_bias"}
    sizes = [np.linalg.norm(by_neuron[name], axis=0) for name in ("hidden", "output")]
    chosen = np.sort(np.argsort(sizes[0] * sizes[1])[-kept:])
    return parts | {name: rows[:, chosen].ravel() for name, rows in by_neuron.items()}


def quantised(shape: Shape, weights: Floats) -> Network:
    parts = shape.parts_of(weights)
    hidden = parts.shared + parts.own if shape.king_buckets > 1 else parts.shared
    floats = parts._asdict() | {"hidden": hidden}
    body = b"".join(
        np.round(floats[name] * STORED_ONE[name]).astype(f"<{code}").tobytes()
        for name, (code, _) in part_sizes(shape.width, shape.king_layout, shape.heads).items()
    )
    return Network(shape.width, body, king_layout=shape.king_layout, heads=shape.heads)
