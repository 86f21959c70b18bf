"""The spellings of a move: SAN, long algebraic and UCI, in files and as a person types them."""

import re

import chess

from core.errors import InputError
from core.fen import shorten

IN_ASCII = {
    **dict(zip("♔♕♖♗♘♚♛♜♝♞", "KQRBN" * 2, strict=True)),
    **dict.fromkeys("♙♟\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}", ""),
    **dict.fromkeys(map(chr, range(ord("\N{HYPHEN}"), ord("\N{EM DASH}") + 1)), "-"),
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": "x",
    "\N{NO-BREAK SPACE}": " ",
}
TYPOGRAPHY = re.compile(f"[{''.join(IN_ASCII)}]")
DECORATION = re.compile(r"^\d+\.+|^P(?=[a-h])|(?:[+#!?]|e\.?p\.?){1,9}$|[/()]")
UCI = re.compile("(?:[a-h][1-8]){2}[qrbn]?")
CASTLING = re.compile("[o0]-?[o0](-?[o0])?")


def in_ascii(text: str) -> str:
    """Put letters for figurines, and plain signs for a typesetter's."""
    return text if text.isascii() else TYPOGRAPHY.sub(lambda found: IN_ASCII[found[0]], text)


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """Read a legal move from a file. Raises ValueError."""
    # A file that has Bxc3 where only bxc3 is legal is more likely damaged than badly spelt.
    moves = san_meanings(board, text) or meanings(board, _bare(text), text[:1] not in "bB")
    if len(moves) != 1:
        raise ValueError(f"{text[:20]!r} is not one legal move in {board.fen()}")
    return moves.pop()


def read_move(board: chess.Board, typed: str) -> chess.Move:
    """Read a move that a person has typed. Case counts only as between bxc3 and Bxc3."""
    text = _bare(typed)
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


def meanings(board: chess.Board, text: str, any_case: bool = True) -> set[chess.Move]:
    """Find the legal moves that some text may stand for."""
    if castling := CASTLING.fullmatch(text.lower()):
        return san_meanings(board, "O-O-O" if castling[1] else "O-O")
    if (as_written := san_meanings(board, text)) or not any_case:
        return as_written
    if UCI.fullmatch(text.lower()):
        return san_meanings(board, text.lower())
    return san_meanings(board, text.lower()) | san_meanings(board, text.capitalize())


def san_meanings(board: chess.Board, text: str) -> set[chess.Move]:
    """Find the legal moves that fit SAN, under which python-chess also reads UCI notation."""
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


def _bare(text: str) -> str:
    return DECORATION.sub("", "".join(in_ascii(text).split())).replace(":", "x")
