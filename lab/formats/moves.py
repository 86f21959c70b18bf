"""The spellings of a move: SAN, long algebraic and UCI, in files and as a person types them."""

import contextlib
import re

import chess

from core.errors import InputError
from core.fen import shorten

DECORATION = re.compile(r"^\d+\.+|[+#!?]+$|e\.p\.$")  # a move number, or a remark
DASHES = re.compile("[\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}]")
CASTLING = re.compile("[o0]-?[o0](-?[o0])?")


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """Read a legal move from a file. Raises ValueError."""
    if len(moves := san_meanings(board, text.rstrip("!?+#"))) != 1:
        raise ValueError(f"{text[:20]!r} is not one legal move in {board.fen()}")
    return moves.pop()


def read_move(board: chess.Board, typed: str) -> chess.Move:
    """Read a move that a person has typed. Case counts only as between bxc3 and Bxc3."""
    text = DECORATION.sub("", DASHES.sub("-", "".join(typed.split())))
    shown = repr(shorten(typed.strip(), 20))
    moves = meanings(board, text)
    if len(moves) == 1:
        return moves.pop()
    if moves:
        raise InputError(f"{shown} could be {' or '.join(sorted(map(board.san, moves)))}")
    if promotions := meanings(board, text + "q"):
        raise InputError(f"name the new piece, as in {board.san(promotions.pop())}")
    if CASTLING.fullmatch(text.lower()) or re.search("[a-h][1-8]", text.lower()):
        check = ", and you are in check" if board.is_check() else ""
        raise InputError(f"{shown} is not legal here{check}; type moves for a list")
    raise InputError(f"{shown} is neither a move nor a command; type help")


def meanings(board: chess.Board, text: str) -> set[chess.Move]:
    if castling := CASTLING.fullmatch(text.lower()):
        return san_meanings(board, "O-O-O" if castling[1] else "O-O")
    if as_typed := san_meanings(board, text):
        return as_typed
    with contextlib.suppress(ValueError):
        if move := board.parse_uci(text.lower()):
            return {move}
    return san_meanings(board, text.lower()) | san_meanings(board, text.capitalize())


def san_meanings(board: chess.Board, text: str) -> set[chess.Move]:
    try:
        move = board.parse_san(text)
    except chess.AmbiguousMoveError:
        kind = chess.PIECE_SYMBOLS.index(text[0].lower()) if text[0].isupper() else chess.PAWN
        target = chess.parse_square(re.findall("[a-h][1-8]", text)[-1])
        movers = board.pieces_mask(kind, board.turn)
        return set(board.generate_legal_moves(movers, chess.BB_SQUARES[target]))
    except ValueError:
        return set()
    return {move} if move else set()  # python-chess also reads a pass
