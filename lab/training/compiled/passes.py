"""The forward and backward passes, and the optimiser's step.

The hidden layer is cut into tiles of neurons. A pass takes one tile through a whole chunk of
positions before it starts on the next, so that the tile's weights stay in the processor's cache.
"""

from typing import Annotated, NamedTuple

from core.bitboards import KING, PIECES, opponent, piece_of, without_lowest
from core.fen import MAX_PIECES_PER_SIDE
from core.jit.functions import exported, inline
from core.jit.intrinsics import lowest_bit, popcount
from core.jit.records import Array, Pointer, Record, UInt8, UInt16
from eval.network.inputs import bucket_of, input_of, orientation_for
from eval.network.shape import BUCKETS, INPUTS
from lab.data.compiled.packing import Packed, code_at, piece_for
from lab.training.compiled.tiles import (
    Float32,
    Tile,
    add_total,
    filled,
    if_less,
    spread,
    square_root,
)

CHUNK = 2048  # positions

# A tile's rows: one for each input, the bias, then for each bucket the mover's output weights
# and the other side's.
BIAS_ROW, OUTPUT_ROWS, ROWS = INPUTS, INPUTS + 1, INPUTS + 1 + 2 * BUCKETS


class AdamSettings(NamedTuple):
    rate: float
    decay: float  # what is left of a weight after a step
    mean_kept: float  # of the running averages, at each step
    square_kept: float
    epsilon: float
    limit: float  # of a weight


# Their places in the array that `adam_step` is given.
RATE, DECAY, MEAN_KEPT, SQUARE_KEPT, EPSILON, LIMIT = range(len(AdamSettings._fields))


class Sample(Record):
    piece_count: UInt16
    ours: Annotated[
        Array[UInt16], 2 * MAX_PIECES_PER_SIDE
    ]  # the inputs that are on, as the mover sees them
    theirs: Annotated[Array[UInt16], 2 * MAX_PIECES_PER_SIDE]


class Chunk(Record):
    count: int
    tiles: int
    samples: Annotated[Array[Sample], CHUNK]
    pieces: Annotated[Array[UInt8], 2 * MAX_PIECES_PER_SIDE]  # of the position that is being read
    squares: Annotated[Array[UInt8], 2 * MAX_PIECES_PER_SIDE]
    square_of: Annotated[Array[UInt8], PIECES]
    weights: Pointer[Tile]
    gradient: Pointer[Tile]  # laid out as the weights are
    active: Pointer[Tile]  # the clipped neurons, by tile, position and view
    logits: Pointer[Float32]
    slopes: Pointer[Float32]  # of the loss, by each logit


@exported
def read_inputs(chunk: Chunk, positions: Pointer[Packed], count: int) -> None:
    """The positions must be sound, and at most CHUNK."""
    chunk.count = count
    for number in range(count):
        packed, sample = positions[number], chunk.samples[number]
        sample.piece_count, squares = popcount(packed.occupied), packed.occupied
        for index in range(sample.piece_count):  # noted for the next loop, which needs both kings
            piece = piece_for(code_at(packed, index))
            chunk.pieces[index], chunk.squares[index] = piece, lowest_bit(squares)
            chunk.square_of[piece] = lowest_bit(squares)
            squares = without_lowest(squares)
        us, them = packed.ply & 1, opponent(packed.ply & 1)
        our_orientation = orientation_for(us, chunk.square_of[piece_of(us, KING)])
        their_orientation = orientation_for(them, chunk.square_of[piece_of(them, KING)])
        for index in range(sample.piece_count):
            piece, square = chunk.pieces[index], chunk.squares[index]
            sample.ours[index] = input_of(us, our_orientation, piece, square)
            sample.theirs[index] = input_of(them, their_orientation, piece, square)


@exported
def forward(chunk: Chunk) -> None:
    """Adds to the logits, which start as the output biases."""
    weights, zero, one = chunk.weights, filled(0), filled(1)
    for tile in range(chunk.tiles):
        first = tile * ROWS
        for number in range(chunk.count):
            sample = chunk.samples[number]
            ours = theirs = weights[first + BIAS_ROW]
            for index in range(sample.piece_count):
                ours = ours + weights[first + sample.ours[index]]
                theirs = theirs + weights[first + sample.theirs[index]]
            ours, theirs = clipped(ours, zero, one), clipped(theirs, zero, one)
            place, output = 2 * (tile * CHUNK + number), first + output_row(sample)
            chunk.active[place], chunk.active[place + 1] = ours, theirs
            shares = ours * ours * weights[output] + theirs * theirs * weights[output + 1]
            add_total(chunk.logits, number, shares)


@exported
def backward(chunk: Chunk) -> None:
    """Adds to the gradient, from the slopes and what `forward` has left."""
    weights, gradient = chunk.weights, chunk.gradient
    for tile in range(chunk.tiles):
        first = tile * ROWS
        for number in range(chunk.count):
            sample, slope = chunk.samples[number], spread(chunk.slopes, number)
            place, output = 2 * (tile * CHUNK + number), first + output_row(sample)
            ours, theirs = chunk.active[place], chunk.active[place + 1]
            add_to(gradient, output, slope * ours * ours)
            add_to(gradient, output + 1, slope * theirs * theirs)
            ours = slope * weights[output] * activation_slope(ours)
            theirs = slope * weights[output + 1] * activation_slope(theirs)
            add_to(gradient, first + BIAS_ROW, ours + theirs)
            for index in range(sample.piece_count):
                add_to(gradient, first + sample.ours[index], ours)
                add_to(gradient, first + sample.theirs[index], theirs)


@exported
def collect(total: Pointer[Tile], share: Pointer[Tile], start: int, end: int) -> None:
    """Moves one thread's gradient into another's."""
    for row in range(start, end):
        add_to(total, row, share[row])
        share[row] = filled(0)


@exported
def adam_step(
    weights: Pointer[Tile],
    gradient: Pointer[Tile],
    means: Pointer[Tile],
    squares: Pointer[Tile],
    numbers: Pointer[Float32],
    start: int,
    end: int,
) -> None:
    """AdamW: a weight moves by its mean gradient over that gradient's usual size. Clears it."""
    zero, limit, epsilon = filled(0), spread(numbers, LIMIT), spread(numbers, EPSILON)
    negligible = epsilon * epsilon * epsilon
    for row in range(start, end):
        slope, gradient[row] = gradient[row], zero
        mean = slope + (means[row] - slope) * spread(numbers, MEAN_KEPT)
        square = slope * slope + (squares[row] - slope * slope) * spread(numbers, SQUARE_KEPT)
        # What fades away would become subnormal, and the processor is very slow at those.
        means[row] = if_less(clipped(mean, zero - mean, limit), negligible, zero, mean)
        squares[row] = if_less(square, negligible, zero, square)
        step = mean * spread(numbers, RATE) / (square_root(square) + epsilon)
        weights[row] = clipped(weights[row] * spread(numbers, DECAY) - step, zero - limit, limit)


@inline
def output_row(sample: Sample) -> int:
    return OUTPUT_ROWS + 2 * bucket_of(sample.piece_count)


@inline
def clipped(tile: Tile, low: Tile, high: Tile) -> Tile:
    tile = if_less(low, tile, tile, low)
    return if_less(tile, high, tile, high)


@inline
def activation_slope(active: Tile) -> Tile:
    """Of the clipped square: twice the value, up to where it is clipped."""
    return if_less(active, filled(1), active + active, filled(0))


@inline
def add_to(tiles: Pointer[Tile], row: int, tile: Tile) -> None:
    tiles[row] = tiles[row] + tile
