"""Converts between python-chess's boards and moves, and the compiled ones."""

from itertools import islice

import chess

from core.bitboards import (
    BLACK,
    KING,
    PAWN,
    WHITE,
    Bitboard,
    Color,
    Square,
    contains,
    piece_of,
    without_lowest,
)
from core.fen import MAX_COUNTER, usable_en_passant_square
from core.jit.functions import exported, inline
from core.jit.intrinsics import lowest_bit
from core.legality import castled_king_square, is_legal
from core.make_move import make_move, offer_en_passant, toggle_castling_rights
from core.movegen import generate_moves
from core.moves import (
    CASTLING,
    EN_PASSANT,
    NORMAL,
    Move,
    MoveList,
    encode,
    flag_of,
    is_promotion,
    origin_of,
    promoted_kind,
    promotion_flag,
    target_of,
)
from core.position import NO_EN_PASSANT, Position, find_checkers, put_piece
from core.zobrist import BLACK_TO_MOVE_KEY, Key

PLIES_THAT_CAN_REPEAT = 100  # beyond them the fifty-move rule has drawn the game


@exported
def add_pieces(pos: Position, kind: int, squares: Bitboard, white: Bitboard) -> None:
    while squares:
        square = lowest_bit(squares)
        put_piece(pos, piece_of(WHITE if contains(white, square) else BLACK, kind), square)
        squares = without_lowest(squares)


@exported
def set_rights(pos: Position, side: Color, castling_rooks: Bitboard, en_passant: Square) -> None:
    pos.side = side
    if side == BLACK:
        pos.key ^= BLACK_TO_MOVE_KEY
    toggle_castling_rights(pos, castling_rooks)
    if en_passant != NO_EN_PASSANT:
        offer_en_passant(pos, en_passant)
    pos.checkers = find_checkers(pos)


def position_of(board: chess.Board) -> Position:
    """Return the compiled position of a board, which must have passed `require_playable`."""
    pos = Position()
    by_kind = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    for kind, squares in enumerate(by_kind, start=PAWN):
        add_pieces(pos, kind, squares, board.occupied_co[chess.WHITE])
    side = WHITE if board.turn == chess.WHITE else BLACK
    castling_rooks = board.clean_castling_rights() & board.rooks
    set_rights(pos, side, castling_rooks, usable_en_passant_square(board) or NO_EN_PASSANT)
    pos.halfmove_clock = min(board.halfmove_clock, MAX_COUNTER)
    return pos


def earlier_keys(board: chess.Board) -> list[Key]:
    """Return the keys of the game's earlier positions that could occur again, oldest first."""
    plies = min(board.halfmove_clock, len(board.move_stack), PLIES_THAT_CAN_REPEAT)
    if not plies:
        return []
    pos, keys = position_of(board.copy(stack=plies).root()), []
    for move in board.move_stack[-plies:]:
        keys.append(pos.key)
        before, pos = pos, Position()
        if not is_legal(before, encoded := from_chess_move(before, move)):
            return earlier_keys(board.copy(stack=plies - len(keys)))  # a null move: start after it
        make_move(before, encoded, pos)
    return keys


def legal_moves(pos: Position) -> list[Move]:
    moves = MoveList()
    generate_moves(pos, moves)
    return list(islice(moves.moves, moves.count))


def to_chess_move(move: Move, chess960: bool) -> chess.Move:
    origin, target = origin_of(move), target_of(move)
    if flag_of(move) == CASTLING and not chess960:
        target = castled_king_square(origin, target)
    return chess.Move(origin, target, promoted_kind(move) if is_promotion(move) else None)


def from_chess_move(pos: Position, move: chess.Move) -> Move:
    """Encode a move. Castling may be written as a move of two squares or as king takes rook."""
    return move_meant(pos, written_move(move))


def written_move(move: chess.Move) -> Move:
    """Encode a move as far as can be done without the position; `move_meant` does the rest."""
    flag = promotion_flag(move.promotion) if move.promotion else NORMAL
    return encode(move.from_square, move.to_square, flag)


@inline
def move_meant(pos: Position, written: Move) -> Move:
    """Add the flag for castling or en passant to a move from `written_move`."""
    origin, target = origin_of(written), target_of(written)
    if flag_of(written) != NORMAL:
        return written
    if contains(pos.kinds[PAWN], origin) and target == pos.en_passant:
        return encode(origin, target, EN_PASSANT)
    if contains(pos.kinds[KING], origin):
        if contains(pos.colors[pos.side], target):
            return encode(origin, target, CASTLING)
        if abs(target - origin) == 2:
            return encode(origin, target | 7 if target > origin else target & 56, CASTLING)
    return written
