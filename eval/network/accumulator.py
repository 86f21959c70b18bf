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
    WHITE,
    Bitboard,
    Color,
    Piece,
    Square,
    forward,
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
NO_ROW = -1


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
    for side in range(2):
        if move == NO_MOVE:
            add_sub(weights, side, old, new, 0, 0, NO_ROW)
        elif needs_refresh(weights, side, before, after):
            refresh_perspective(weights, cache, after, side, new)
        elif flag_of(move) == CASTLING:
            update_for_castling(weights, side, before, move, old, new)
        else:
            placed = placed_row(weights, side, after, move)
            lifted = lifted_row(weights, side, before, move)
            add_sub(weights, side, old, new, placed, lifted, taken_row(weights, side, before, move))


@inline
def needs_refresh(weights: Weights, side: Color, before: Position, after: Position) -> bool:
    return cache_slot(weights, side, before) != cache_slot(weights, side, after)


@inline
def placed_row(weights: Weights, side: Color, after: Position, move: Move) -> Row:
    target = target_of(move)
    return row_of(weights, side, king_square(after, side), after.board[target], target)


@inline
def lifted_row(weights: Weights, side: Color, before: Position, move: Move) -> Row:
    origin = origin_of(move)
    return row_of(weights, side, king_square(before, side), before.board[origin], origin)


@inline
def taken_row(weights: Weights, side: Color, before: Position, move: Move) -> Row:
    square = target_of(move) - (forward(before.side) if flag_of(move) == EN_PASSANT else 0)
    if before.board[square] == NO_PIECE:
        return NO_ROW
    return row_of(weights, side, king_square(before, side), before.board[square], square)


@inline
def update_for_castling(
    weights: Weights, side: Color, before: Position, move: Move, old: Accumulator, new: Accumulator
) -> None:
    king, origin, target = king_square(before, side), origin_of(move), target_of(move)
    castler, rook = before.board[origin], before.board[target]
    placed = row_of(weights, side, king, castler, castled_king_square(origin, target))
    add_sub(weights, side, old, new, placed, row_of(weights, side, king, castler, origin), NO_ROW)
    placed = row_of(weights, side, king, rook, castled_rook_square(origin, target))
    add_sub(weights, side, new, new, placed, row_of(weights, side, king, rook, target), NO_ROW)


@inline
def add_sub(
    weights: Weights,
    side: Color,
    old: Accumulator,
    new: Accumulator,
    placed: Row,
    lifted: Row,
    taken: Row,
) -> None:
    start = side * weights.row_length
    for part in range(weights.row_length):
        change = change_in(weights, part, placed, lifted, taken)
        new.sums[start + part] = old.sums[start + part] + change


@inline
def change_in(weights: Weights, part: int, placed: Row, lifted: Row, taken: Row) -> Shorts:
    """Return what a move adds to one vector of the sums."""
    change = weights.hidden[placed + part] - weights.hidden[lifted + part]
    return change if taken == NO_ROW else change - weights.hidden[taken + part]
