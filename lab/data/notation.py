"""FEN and UCI text for compiled positions, many times as fast as by way of python-chess."""

import functools

import chess

from core.bitboards import BLACK, KING, WHITE, piece_of
from core.convert import to_chess_move
from core.jit.records import memory_of
from core.moves import Move
from core.position import NO_EN_PASSANT, Position

LETTERS = b"1PNBRQK??pnbrqk?"  # by piece
TO_LETTERS = bytes.maketrans(bytes(range(len(LETTERS))), LETTERS)
EMPTY_RUNS = [("1" * length, str(length)) for length in range(8, 1, -1)]
USUAL_RIGHTS = {(chess.E1, chess.H1): "K", (chess.E1, chess.A1): "Q"}


def fen_of(pos: Position, ply: int) -> str:
    """Castling rights that only Chess960 has are written as the rook's file."""
    board = bytes(memory_of(pos.board))
    letters = board.translate(TO_LETTERS).decode()
    placement = "/".join([letters[start : start + 8] for start in range(56, -1, -8)])
    for run, digit in EMPTY_RUNS:
        placement = placement.replace(run, digit)
    rights = "-"
    if rooks := pos.castling_rooks:
        white_king, black_king = (board.index(piece_of(color, KING)) for color in (WHITE, BLACK))
        rights = _rights(white_king, rooks & 255) + _rights(black_king & 7, rooks >> 56).lower()
    passed = "-" if pos.en_passant == NO_EN_PASSANT else chess.SQUARE_NAMES[pos.en_passant]
    return f"{placement} {'wb'[pos.side]} {rights} {passed} {pos.halfmove_clock} {ply // 2 + 1}"


@functools.cache
def _rights(king: int, rooks: int) -> str:
    return "".join(
        USUAL_RIGHTS.get((king, rook), "ABCDEFGH"[rook]) for rook in chess.scan_reversed(rooks)
    )


@functools.cache
def uci_of(move: Move) -> str:
    return to_chess_move(move, chess960=False).uci()
