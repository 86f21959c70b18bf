"""Evaluates a Stockfish network, in whole numbers and so exactly as Stockfish does.

Its inputs are known as HalfKAv2_hm: each piece on its square, for each square of the perspective's
own king. They feed a wide accumulator and eight piece-square sums. The accumulator's two halves
are multiplied pairwise, and pass through layers of 16, 32 and 1 neurons. The number of pieces
chooses one of the eight sums, and one of eight stacks of those layers.
"""

from typing import Annotated

from core.bitboards import (
    KING,
    PAWN,
    Bitboard,
    Color,
    Square,
    color_of,
    file_of,
    kind_of,
    opponent,
    rank_of,
    without_lowest,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import divide, lowest_bit, popcount
from core.jit.records import Array, Int32, Pointer, Record
from core.jit.vectors import (
    SHORTS,
    Shorts,
    clip,
    multiply_in_pairs,
    no_shorts,
    no_sums,
    shifted_right,
    total,
    with_lane,
)
from core.position import Position, copy_position, king_square, occupied_squares
from eval.network.accumulator import differing_squares
from eval.network.inputs import oriented, output_bucket_of

PLANES = 11  # five kinds of piece for each side, and one plane for both kings
TEACHER_INPUTS = 32 * PLANES * 64
WIDEST = 3072
STACKS, FIRST_LAYER, SECOND_LAYER = 8, 16, 32
SKIPPING = FIRST_LAYER - 1  # this neuron goes straight to the output

ACTIVE_ONE, WEIGHT_BITS = 127, 6  # a neuron's 1 is 127, and a weight's is 64
NNUE_TO_SCORE, OUTPUT_SCALE = 600, 16  # in Stockfish's units, which it computes in sixteenths


class LayerStack(Record):
    first: Annotated[Array[Shorts], FIRST_LAYER * WIDEST // SHORTS]  # a row for each neuron
    second: Annotated[Array[Shorts], SECOND_LAYER]
    output: Annotated[Array[Int32], SECOND_LAYER]
    first_bias: Annotated[Array[Int32], FIRST_LAYER]
    second_bias: Annotated[Array[Int32], SECOND_LAYER]
    output_bias: Annotated[Array[Int32], SHORTS // 2]  # one; the rest keeps the vectors aligned


class CachedAccumulator(Record):
    """This is the accumulator last used with one king square. Its sums lack the bias."""

    sums: Annotated[Array[Shorts], WIDEST // SHORTS]
    piece_square: Annotated[Array[int], STACKS]


class Teacher(Record):
    hidden_bias: Annotated[Array[Shorts], WIDEST // SHORTS]
    active: Annotated[Array[Shorts], WIDEST // SHORTS]  # the mover's products, then the other's
    stacks: Annotated[Array[LayerStack], STACKS]
    accumulators: Annotated[Array[Array[CachedAccumulator]], 2, 64]  # by perspective and king
    cached_positions: Annotated[Array[Array[Position]], 2, 64]
    first_sums: Annotated[Array[int], FIRST_LAYER]
    changed_rows: Annotated[Array[int], 64]
    hidden: Pointer[Shorts]  # a row for each input
    piece_square: Pointer[Int32]  # STACKS for each input
    row_length: int  # in vectors
    rounds_apart: bool  # the piece-square sum and the layers' output, before they are added


@exported
def teacher_score(teacher: Teacher, pos: Position) -> int:
    """Return the network's raw output for the side to move, in Stockfish's own units."""
    bucket = output_bucket_of(popcount(occupied_squares(pos)))
    ours, theirs = caught_up(teacher, pos, pos.side), caught_up(teacher, pos, opponent(pos.side))
    multiply_halves(teacher, ours, 0)
    multiply_halves(teacher, theirs, teacher.row_length // 2)
    material = divide(ours.piece_square[bucket] - theirs.piece_square[bucket], 2)
    positional = through_layers(teacher, teacher.stacks[bucket])
    if teacher.rounds_apart:
        return divide(material, OUTPUT_SCALE) + divide(positional, OUTPUT_SCALE)
    return divide(material + positional, OUTPUT_SCALE)


@inline
def half_ka_input(pos: Position, perspective: Color, king: Square, square: Square) -> int:
    """Return a piece's input. Stockfish mirrors the king to the right half, and not the left."""
    piece, seen_king = pos.board[square], oriented(perspective, king, king)
    plane = 2 * (kind_of(piece) - PAWN)
    if kind_of(piece) != KING:
        plane += color_of(piece) ^ perspective
    bucket = 4 * (7 - rank_of(seen_king)) + file_of(seen_king)
    return 64 * (PLANES * bucket + plane) + (oriented(perspective, king, square) ^ 7)


@compiled
def caught_up(teacher: Teacher, pos: Position, perspective: Color) -> CachedAccumulator:
    """Bring the accumulator that was last used with this king square up to the position."""
    king = king_square(pos, perspective)
    cached = teacher.accumulators[perspective][king]
    before = teacher.cached_positions[perspective][king]
    changed = differing_squares(before, pos)
    gone = note_changes(teacher, before, perspective, king, changed, -1, 0)
    count = note_changes(teacher, pos, perspective, king, changed, 1, gone)
    copy_position(before, pos)

    # All rows are read side by side, so that the processor waits for their memory only once.
    hidden, rows, sums = teacher.hidden, teacher.changed_rows, cached.sums
    for part in range(0, teacher.row_length, 4):
        a, b, c, d = sums[part], sums[part + 1], sums[part + 2], sums[part + 3]
        for index in range(gone):
            at = rows[index] + part
            a, b, c, d = a - hidden[at], b - hidden[at + 1], c - hidden[at + 2], d - hidden[at + 3]
        for index in range(gone, count):
            at = rows[index] + part
            a, b, c, d = a + hidden[at], b + hidden[at + 1], c + hidden[at + 2], d + hidden[at + 3]
        sums[part], sums[part + 1], sums[part + 2], sums[part + 3] = a, b, c, d
    return cached


@inline
def note_changes(
    teacher: Teacher,
    pos: Position,
    perspective: Color,
    king: Square,
    changed: Bitboard,
    sign: int,
    count: int,
) -> int:
    """List the rows of the pieces on these squares, and update the piece-square sums."""
    sums = teacher.accumulators[perspective][king].piece_square
    squares = changed & occupied_squares(pos)
    while squares:
        number = half_ka_input(pos, perspective, king, lowest_bit(squares))
        teacher.changed_rows[count] = number * teacher.row_length
        for bucket in range(STACKS):
            sums[bucket] += sign * teacher.piece_square[STACKS * number + bucket]
        count, squares = count + 1, without_lowest(squares)
    return count


@inline
def multiply_halves(teacher: Teacher, cached: CachedAccumulator, start: int) -> None:
    half, bias = teacher.row_length // 2, teacher.hidden_bias
    for part in range(half):
        low = clip(cached.sums[part] + bias[part], ACTIVE_ONE)
        high = clip(cached.sums[half + part] + bias[half + part], ACTIVE_ONE)
        teacher.active[start + part] = shifted_right(low * high, 7)


@inline
def through_layers(teacher: Teacher, stack: LayerStack) -> int:
    """Return the stack's output. The second layer sees the first both squared and as it is."""
    sum_first_layer(teacher, stack)
    active = no_shorts()
    for neuron in range(SKIPPING):
        value = teacher.first_sums[neuron]
        active = with_lane(active, neuron, min(value * value >> 2 * WEIGHT_BITS + 7, ACTIVE_ONE))
        active = with_lane(active, SKIPPING + neuron, clipped_relu(value))
    output = stack.output_bias[0]
    for neuron in range(SECOND_LAYER):
        value = stack.second_bias[neuron] + total(multiply_in_pairs(active, stack.second[neuron]))
        output += clipped_relu(value) * stack.output[neuron]
    skipping = teacher.first_sums[SKIPPING] * NNUE_TO_SCORE * OUTPUT_SCALE
    return output + divide(skipping, ACTIVE_ONE << WEIGHT_BITS)


@inline
def sum_first_layer(teacher: Teacher, stack: LayerStack) -> None:
    """Fill `first_sums`, two neurons at a time, so that they share the reading of the inputs."""
    length, weights, sums = teacher.row_length, stack.first, teacher.first_sums
    for neuron in range(0, FIRST_LAYER, 2):
        one = other = no_sums()
        for part in range(length):
            active = teacher.active[part]
            one = one + multiply_in_pairs(active, weights[neuron * length + part])
            other = other + multiply_in_pairs(active, weights[(neuron + 1) * length + part])
        sums[neuron] = stack.first_bias[neuron] + total(one)
        sums[neuron + 1] = stack.first_bias[neuron + 1] + total(other)


@inline
def clipped_relu(value: int) -> int:
    return max(0, min(value >> WEIGHT_BITS, ACTIVE_ONE))
