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
OWN_ROWS = OUTPUT_ROWS + 2 * OUTPUT_BUCKETS


class TiledModel(Record):
    king_buckets: int
    weights: Pointer[Tile]
    means: Pointer[Tile]  # of recent gradients, laid out as the weights are
    squares: Pointer[Tile]  # the mean of their squares
    quantised: Pointer[Shorts]  # the hidden weights as the engine has them, by tile and bucket


@inline
def rows_in_tile(king_buckets: int) -> int:
    return OWN_ROWS + (king_buckets * INPUTS if king_buckets > 1 else 0)


@inline
def first_quantised(model: TiledModel, tile: int, bucket: int) -> int:
    return (tile * model.king_buckets + bucket) * INPUTS


@exported
def quantise_tile(model: TiledModel, tile: int) -> None:
    first = tile * rows_in_tile(model.king_buckets)
    for bucket in range(model.king_buckets):
        own, target = first + OWN_ROWS + bucket * INPUTS, first_quantised(model, tile, bucket)
        for row in range(INPUTS):
            weight = model.weights[first + row]
            if model.king_buckets > 1:
                weight = weight + model.weights[own + row]
            model.quantised[target + row] = rounded(weight * filled(QA))
