"""How the weights lie in memory while they are trained.

The hidden layer is cut into tiles of neurons, and all rows of one tile lie together. With several
king buckets, an input's weight is the sum of two: one that all buckets share, known as the
factoriser, and one of the bucket's own. So what is learnt with the king on one square serves on
the others too.
"""

from core.jit.functions import exported, inline
from core.jit.records import Pointer, Record
from core.jit.vectors import Shorts
from eval.network.shape import INPUTS, OUTPUT_BUCKETS, QA
from lab.training.compiled.tiles import Tile, filled, rounded

# A tile's rows: the shared ones, the bias, the output weights, and then each bucket's own, if any.
BIAS_ROW, OUTPUT_ROWS = INPUTS, INPUTS + 1
ROWS_IN_HEAD = 2 * OUTPUT_BUCKETS


class TiledModel(Record):
    king_buckets: int
    heads: int
    weights: Pointer[Tile]
    means: Pointer[Tile]  # of recent gradients, laid out as the weights are
    squares: Pointer[Tile]  # the mean of their squares
    quantised: Pointer[Shorts]  # the hidden weights as the engine has them, by tile and bucket


@inline
def first_own_row(heads: int) -> int:
    return OUTPUT_ROWS + heads * ROWS_IN_HEAD


@inline
def rows_in_tile(king_buckets: int, heads: int) -> int:
    return first_own_row(heads) + (king_buckets * INPUTS if king_buckets > 1 else 0)


@inline
def first_row(model: TiledModel, tile: int) -> int:
    return tile * rows_in_tile(model.king_buckets, model.heads)


@inline
def first_quantised(model: TiledModel, tile: int, bucket: int) -> int:
    return (tile * model.king_buckets + bucket) * INPUTS


@exported
def quantise_tile(model: TiledModel, tile: int) -> None:
    first = first_row(model, tile)
    for bucket in range(model.king_buckets):
        own = first + first_own_row(model.heads) + bucket * INPUTS
        target = first_quantised(model, tile, bucket)
        for row in range(INPUTS):
            weight = model.weights[first + row]
            if model.king_buckets > 1:
                weight = weight + model.weights[own + row]
            model.quantised[target + row] = rounded(weight * filled(QA))
