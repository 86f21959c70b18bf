"""A labelled position in 32 bytes. docs/position-data.md describes them."""

from typing import Annotated

from core.bitboards import (
    KING,
    LAST_RANKS,
    NO_KIND,
    NO_SQUARES,
    PAWN,
    ROOK,
    Bitboard,
    Color,
    Piece,
    Square,
    bit,
    color_of,
    contains,
    forward,
    kind_of,
    opponent,
    piece_of,
    relative_rank,
    without_lowest,
)
from core.convert import set_rights
from core.fen import MAX_PIECES_PER_SIDE
from core.jit.functions import compiled, exported, inline, tabulated
from core.jit.intrinsics import lowest_bit, popcount
from core.jit.records import Array, Int16, Pointer, Record, UInt8, UInt16
from core.moves import Move
from core.position import (
    NO_EN_PASSANT,
    Position,
    attackers_of,
    clear_position,
    has_insufficient_material,
    in_check,
    is_noisy,
    king_square,
    occupied_squares,
    pieces,
    put_piece,
)

NO_SCORE = -32768
MAX_SCORE = 32000
BLACK_WINS, DRAW, WHITE_WINS, NO_RESULT = range(4)
NO_GAME = 0
GAME_MARKS = 65535
MAX_PLY, MAX_HALFMOVE_CLOCK = 65535, 255

# The two numbers that no kind of piece has.
EN_PASSANT_PAWN, CASTLING_ROOK = NO_KIND, KING + 1


class Packed(Record):
    occupied: Bitboard
    pieces: Annotated[Array[UInt8], 16]  # four bits for each occupied square, from a1 on
    score: Int16  # for White
    ply: UInt16  # odd when Black is to move
    game: UInt16  # the same for all positions of a game
    halfmove_clock: UInt8
    result: UInt8


@exported
def pack(pos: Position, ply: int, packed: Packed) -> None:
    """Pack a position, and leave the record's score, result and game as they are."""
    packed.occupied = occupied_squares(pos)
    packed.ply = min(ply, MAX_PLY) & ~1 | pos.side
    packed.halfmove_clock = min(pos.halfmove_clock, MAX_HALFMOVE_CLOCK)
    for index in range(16):
        packed.pieces[index] = 0
    squares = packed.occupied
    for index in range(popcount(squares)):
        packed.pieces[index >> 1] |= code_on(pos, lowest_bit(squares)) << 4 * (index & 1)
        squares = without_lowest(squares)


@inline
def code_on(pos: Position, square: Square) -> Piece:
    piece = pos.board[square]
    if contains(pos.castling_rooks, square):
        return piece_of(color_of(piece), CASTLING_ROOK)
    if pos.en_passant != NO_EN_PASSANT and square == pos.en_passant - forward(pos.side):
        return piece_of(color_of(piece), EN_PASSANT_PAWN)
    return piece


@inline
def code_at(packed: Packed, index: int) -> int:
    return packed.pieces[index >> 1] >> 4 * (index & 1) & 15


@tabulated(16)
def piece_for(code: int) -> Piece:
    kind = {EN_PASSANT_PAWN: PAWN, CASTLING_ROOK: ROOK}.get(kind_of(code), kind_of(code))
    return piece_of(color_of(code), kind)


@exported
def unpack(packed: Packed, pos: Position) -> bool:
    """Unpack any 32 bytes safely, and tell whether they hold a playable position."""
    squares, side = packed.occupied, packed.ply & 1
    if popcount(squares) > 2 * MAX_PIECES_PER_SIDE:
        return False
    clear_position(pos)
    rooks: Bitboard = NO_SQUARES
    en_passant = NO_EN_PASSANT
    for index in range(popcount(squares)):
        square, code = lowest_bit(squares), code_at(packed, index)
        if kind_of(code) == CASTLING_ROOK:
            rooks |= bit(square)
        elif kind_of(code) == EN_PASSANT_PAWN:
            en_passant = square + forward(side) & 63
        put_piece(pos, piece_for(code), square)
        squares = without_lowest(squares)
    pos.halfmove_clock = packed.halfmove_clock
    return complete(pos, side, rooks, en_passant)


@exported
def set_up(
    pos: Position, board: Pointer[Piece], side: Color, rooks: Bitboard, en_passant: Square
) -> bool:
    """Set up a position from 64 squares, a1 first, and tell whether it is playable."""
    clear_position(pos)
    for square in range(64):
        if board[square]:
            put_piece(pos, board[square], square)
    return complete(pos, side, rooks, en_passant)


@compiled
def complete(pos: Position, side: Color, rooks: Bitboard, en_passant: Square) -> bool:
    """Check what `core.fen.require_playable` does, and drop the rights that cannot be used."""
    usable_rooks: Bitboard = NO_SQUARES
    for color in range(2):
        if (
            popcount(pieces(pos, color, KING)) != 1
            or popcount(pos.colors[color]) > MAX_PIECES_PER_SIDE
        ):
            return False
        if pieces(pos, color, KING) & relative_rank(color, 0):
            usable_rooks |= rooks & pieces(pos, color, ROOK) & relative_rank(color, 0)
    waiting_king = king_square(pos, opponent(side))
    if pos.kinds[PAWN] & LAST_RANKS or attackers_of(pos, waiting_king, side, occupied_squares(pos)):
        return False
    pos.side = side
    set_rights(pos, side, usable_rooks, en_passant if was_passed(pos, en_passant) else 0)
    return True


@inline
def was_passed(pos: Position, square: Square) -> bool:
    if not contains(relative_rank(pos.side, 5), square):
        return False
    step = forward(pos.side)
    is_clear = not pos.board[square] and not pos.board[square + step]
    return is_clear and pos.board[square - step] == piece_of(opponent(pos.side), PAWN)


@exported
def first_damaged(positions: Pointer[Packed], count: int, pos: Position) -> int:
    """Return the index of the first damaged position, or `count` if all are sound."""
    for index in range(count):
        if positions[index].result > NO_RESULT or not unpack(positions[index], pos):
            return index
    return count


@exported
def is_quiet(pos: Position, best_move: Move) -> bool:
    """Tell whether the position is quiet, so that its evaluation should agree with a search."""
    return not in_check(pos) and not is_noisy(pos, best_move)


@exported
def is_dead(pos: Position) -> bool:
    return has_insufficient_material(pos)
