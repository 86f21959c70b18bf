"""The accumulator: for each hidden neuron, its bias plus one weight for each piece on the board.

A move changes two to four of those terms, so an accumulator follows from the one before it. That
is what makes the network efficiently updatable. But a king that enters another bucket, or crosses
the middle of the board, changes every term of its own perspective, which then needs a refresh.
"""

from typing import Annotated

from core.bitboards import (
    BLACK,
    KING,
    NO_PIECE,
    PAWN,
    ROOK,
    WHITE,
    Bitboard,
    Color,
    Piece,
    Square,
    forward,
    piece_of,
    without_lowest,
)
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import lowest_bit
from core.jit.records import Array, Record, UInt8, size_of
from core.jit.vectors import Shorts
from core.legality import castled_king_square, castled_rook_square
from core.moves import CASTLING, EN_PASSANT, NO_MOVE, Move, flag_of, origin_of, target_of
from core.position import Position, copy_position, king_square, occupied_squares
from eval.network.inputs import input_of, is_mirrored, place_in_layout
from eval.network.shape import INPUTS, MAX_KING_BUCKETS
from eval.network.weights import LONGEST_ROW, Weights

Row = int  # where a row of hidden weights starts


class Accumulator(Record):
    """White's perspective comes first. A spare vector spreads the plies over the CPU's cache."""

    sums: Annotated[Array[Shorts], 2 * LONGEST_ROW + 1]


class RefreshEntry(Record):
    """The sums lack the bias, so an entry of zeros is right for its empty board."""

    sums: Annotated[Array[Shorts], LONGEST_ROW]
    pos: Position
    padding: Annotated[Array[UInt8], -size_of(Position) % size_of(Shorts)]


class RefreshCache(Record):
    """This Finny table keeps the last refresh in each `cache_slot`, for one network."""

    entries: Annotated[Array[Array[RefreshEntry]], 2, 2 * MAX_KING_BUCKETS]


@inline
def king_bucket(weights: Weights, perspective: Color, king: Square) -> int:
    return weights.king_layout[place_in_layout(perspective, king)]


@inline
def cache_slot(weights: Weights, perspective: Color, pos: Position) -> int:
    """Number the king's bucket and half of the board. A move to another slot needs a refresh."""
    king = king_square(pos, perspective)
    return 2 * king_bucket(weights, perspective, king) + is_mirrored(king)


@inline
def row_of(weights: Weights, perspective: Color, king: Square, piece: Piece, square: Square) -> Row:
    first_input = INPUTS * king_bucket(weights, perspective, king)
    return (first_input + input_of(perspective, king, piece, square)) * weights.row_length


@inline
def differing_squares(one: Position, other: Position) -> Bitboard:
    squares = one.colors[WHITE] ^ other.colors[WHITE]
    for kind in range(PAWN, KING + 1):
        squares |= one.kinds[kind] ^ other.kinds[kind]
    return squares


@exported
def refresh_accumulator(
    weights: Weights, cache: RefreshCache, pos: Position, accumulator: Accumulator
) -> None:
    refresh_perspective(weights, cache, pos, WHITE, accumulator)
    refresh_perspective(weights, cache, pos, BLACK, accumulator)


@compiled
def refresh_perspective(
    weights: Weights, cache: RefreshCache, pos: Position, perspective: Color, new: Accumulator
) -> None:
    """Refresh one perspective from the last position in its slot, which seldom differs by much."""
    entry = cache.entries[perspective][cache_slot(weights, perspective, pos)]
    king, changed = king_square(pos, perspective), differing_squares(entry.pos, pos)
    gone, come = changed & occupied_squares(entry.pos), changed & occupied_squares(pos)
    while gone:
        square, gone = lowest_bit(gone), without_lowest(gone)
        row = row_of(weights, perspective, king, entry.pos.board[square], square)
        for part in range(weights.row_length):
            entry.sums[part] = entry.sums[part] - weights.hidden[row + part]
    while come:
        square, come = lowest_bit(come), without_lowest(come)
        row = row_of(weights, perspective, king, pos.board[square], square)
        for part in range(weights.row_length):
            entry.sums[part] = entry.sums[part] + weights.hidden[row + part]
    copy_position(entry.pos, pos)
    start = perspective * weights.row_length
    for part in range(weights.row_length):
        new.sums[start + part] = entry.sums[part] + weights.hidden_bias[part]


@exported
def update_accumulator(
    weights: Weights,
    cache: RefreshCache,
    before: Position,
    move: Move,
    after: Position,
    old: Accumulator,
    new: Accumulator,
) -> None:
    """Work out the accumulator after a move, which may be a null move."""
    for perspective in range(2):
        if move == NO_MOVE:
            add_sub(weights, perspective, old, new, 0, 0)
        elif cache_slot(weights, perspective, before) != cache_slot(weights, perspective, after):
            refresh_perspective(weights, cache, after, perspective, new)
        else:
            update_perspective(weights, before, move, after, perspective, old, new)


@inline
def update_perspective(
    weights: Weights,
    before: Position,
    move: Move,
    after: Position,
    side: Color,
    old: Accumulator,
    new: Accumulator,
) -> None:
    us, king = before.side, king_square(after, side)
    origin, target = origin_of(move), target_of(move)
    lifted = row_of(weights, side, king, before.board[origin], origin)
    if flag_of(move) == CASTLING:
        castler, rook = piece_of(us, KING), piece_of(us, ROOK)
        king_placed = row_of(weights, side, king, castler, castled_king_square(origin, target))
        rook_placed = row_of(weights, side, king, rook, castled_rook_square(origin, target))
        add_sub(weights, side, old, new, king_placed, lifted)
        add_sub(weights, side, new, new, rook_placed, row_of(weights, side, king, rook, target))
        return
    placed = row_of(weights, side, king, after.board[target], target)
    victim = target - forward(us) if flag_of(move) == EN_PASSANT else target
    if before.board[victim] == NO_PIECE:
        add_sub(weights, side, old, new, placed, lifted)
    else:
        taken = row_of(weights, side, king, before.board[victim], victim)
        add_sub_sub(weights, side, old, new, placed, lifted, taken)


@inline
def add_sub(
    weights: Weights, side: Color, old: Accumulator, new: Accumulator, placed: Row, lifted: Row
) -> None:
    start, hidden = side * weights.row_length, weights.hidden
    for part in range(weights.row_length):
        change = hidden[placed + part] - hidden[lifted + part]
        new.sums[start + part] = old.sums[start + part] + change


@inline
def add_sub_sub(
    weights: Weights,
    side: Color,
    old: Accumulator,
    new: Accumulator,
    placed: Row,
    lifted: Row,
    taken: Row,
) -> None:
    start, hidden = side * weights.row_length, weights.hidden
    for part in range(weights.row_length):
        change = hidden[placed + part] - hidden[lifted + part] - hidden[taken + part]
        new.sums[start + part] = old.sums[start + part] + change
