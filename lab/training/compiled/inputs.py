"""Turns a batch of positions into the lists of inputs that the passes go through.

Each position has two perspectives, which the passes treat apart. They are sorted by king bucket,
so that a pass needs one bucket's weights at a time, and then by the number of pieces, so that the
processor foresees where each list ends.
"""

from typing import Annotated

from core.bitboards import KING, PIECES, Color, piece_of, without_lowest
from core.fen import MAX_PIECES_PER_SIDE
from core.jit.functions import exported, inline
from core.jit.intrinsics import lowest_bit, popcount
from core.jit.records import Array, Int32, Pointer, Record, UInt8, UInt16
from eval.network.inputs import input_of, output_bucket_of, place_in_layout
from eval.network.shape import KING_SQUARES, MAX_KING_BUCKETS
from lab.data.compiled.packing import Packed, code_at, piece_for

MOST_PIECES = 2 * MAX_PIECES_PER_SIDE
GROUPS_IN_BUCKET = 2 * MOST_PIECES  # by the number of pieces, and by who is to move
GROUPS = MAX_KING_BUCKETS * GROUPS_IN_BUCKET


class Perspective(Record):
    piece_count: UInt8
    output_row: UInt8  # twice the output bucket, and one more if the other side is to move


class BatchInputs(Record):
    king_layout: Annotated[Array[UInt8], KING_SQUARES]
    count: int  # of perspectives
    places: Pointer[Int32]  # where they are sorted to: two for each position, the mover's first
    perspectives: Pointer[Perspective]  # as sorted
    inputs: Pointer[UInt16]  # of all perspectives, as sorted
    bucket_starts: Annotated[Array[int], MAX_KING_BUCKETS + 1]  # in `perspectives`
    next_place: Annotated[Array[int], GROUPS]
    next_input: Annotated[Array[int], GROUPS]
    pieces: Annotated[Array[UInt8], MOST_PIECES]  # of the position that is being read
    squares: Annotated[Array[UInt8], MOST_PIECES]
    square_of: Annotated[Array[UInt8], PIECES]


@exported
def read_inputs(batch: BatchInputs, positions: Pointer[Packed], count: int) -> None:
    """Fill the batch by a counting sort. The positions must be sound, and fit into it."""
    batch.count = 2 * count
    for group in range(GROUPS):
        batch.next_place[group] = 0
    for number in range(count):
        packed = positions[number]
        list_pieces(batch, packed)
        for waits in range(2):
            batch.next_place[group_of(batch, packed, waits)] += 1
    start_groups(batch)
    for number in range(count):
        packed = positions[number]
        list_pieces(batch, packed)
        for waits in range(2):
            batch.places[2 * number + waits] = add_perspective(batch, packed, waits)


@inline
def list_pieces(batch: BatchInputs, packed: Packed) -> None:
    squares = packed.occupied
    for index in range(popcount(squares)):
        piece, square = piece_for(code_at(packed, index)), lowest_bit(squares)
        batch.pieces[index], batch.squares[index], batch.square_of[piece] = piece, square, square
        squares = without_lowest(squares)


@inline
def side_of(packed: Packed, waits: int) -> Color:
    return (packed.ply ^ waits) & 1


@inline
def group_of(batch: BatchInputs, packed: Packed, waits: int) -> int:
    side = side_of(packed, waits)
    bucket = batch.king_layout[place_in_layout(side, batch.square_of[piece_of(side, KING)])]
    return bucket * GROUPS_IN_BUCKET + 2 * (popcount(packed.occupied) - 1) + waits


@inline
def start_groups(batch: BatchInputs) -> None:
    """Turn the size of each group into the place where it starts."""
    place = first_input = 0
    for group in range(GROUPS):
        size, piece_count = batch.next_place[group], group % GROUPS_IN_BUCKET // 2 + 1
        batch.next_place[group], batch.next_input[group] = place, first_input
        place, first_input = place + size, first_input + size * piece_count
        batch.bucket_starts[group // GROUPS_IN_BUCKET + 1] = place


@inline
def add_perspective(batch: BatchInputs, packed: Packed, waits: int) -> int:
    """List the inputs of the mover's or the waiting side's perspective, and return its place."""
    group, side = group_of(batch, packed, waits), side_of(packed, waits)
    place, first, count = (
        batch.next_place[group],
        batch.next_input[group],
        popcount(packed.occupied),
    )
    batch.next_place[group], batch.next_input[group] = place + 1, first + count
    perspective, king = batch.perspectives[place], batch.square_of[piece_of(side, KING)]
    perspective.piece_count, perspective.output_row = count, 2 * output_bucket_of(count) + waits
    for index in range(count):
        batch.inputs[first + index] = input_of(
            side, king, batch.pieces[index], batch.squares[index]
        )
    return place
