"""The optimiser, AdamW: a weight moves by its mean gradient over that gradient's usual size."""

from typing import NamedTuple

from core.jit.functions import exported
from core.jit.records import Pointer
from lab.training.compiled.model import TiledModel
from lab.training.compiled.tiles import (
    Float32,
    Tile,
    clipped,
    filled,
    if_less,
    magnitude,
    spread,
    square_root,
)


class AdamSettings(NamedTuple):
    rate: float
    decay: float  # what is left of a weight after a step
    mean_kept: float  # Adam's beta 1: what a step keeps of the first moment
    square_kept: float  # beta 2: the same for the second moment
    epsilon: float
    limit: float  # of a weight


# Their places in the array that `adam_step` is given.
RATE, DECAY, MEAN_KEPT, SQUARE_KEPT, EPSILON, LIMIT = range(len(AdamSettings._fields))


@exported
def adam_step(
    model: TiledModel,
    first: int,
    gradient: Pointer[Tile],
    settings: Pointer[Float32],
    start: int,
    end: int,
) -> None:
    """Move some rows and clear their gradient, whose row 0 belongs to the model's row `first`."""
    weights, means, squares = model.weights, model.means, model.squares
    zero, limit, epsilon = filled(0), spread(settings, LIMIT), spread(settings, EPSILON)
    negligible = epsilon * epsilon * epsilon
    for row in range(first + start, first + end):
        slope, gradient[row - first] = gradient[row - first], zero
        mean = slope + (means[row] - slope) * spread(settings, MEAN_KEPT)
        square = slope * slope + (squares[row] - slope * slope) * spread(settings, SQUARE_KEPT)
        # What fades away would become subnormal, and the processor is very slow at those.
        means[row] = if_less(magnitude(mean), negligible, zero, mean)
        squares[row] = if_less(square, negligible, zero, square)
        step = mean * spread(settings, RATE) / (square_root(square) + epsilon)
        weights[row] = clipped(weights[row] * spread(settings, DECAY) - step, zero - limit, limit)
