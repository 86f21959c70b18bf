"""Validates positions. Compiled code checks nothing, so every position is checked here first."""

import chess

from core.errors import InputError

MAX_PIECES_PER_SIDE = 16
MAX_COUNTER = 1_000_000


def board_from_fen(fen: str, chess960: bool = False) -> chess.Board:
    """Read a FEN of two to six fields. Rights that cannot be used are dropped."""
    fields = fen.split()
    try:
        if not 2 <= len(fields) <= 6:
            raise ValueError(f"expected 2 to 6 fields, found {len(fields)}")
        board = chess.Board(" ".join(fields), chess960=chess960)
    except ValueError as error:
        cause = str(error).split(": ")[0]
        raise InputError(f"bad FEN {shorten(fen)!r}: {shorten(cause)}") from None
    require_playable(board)
    board.promoted = chess.BB_EMPTY
    board.castling_rights = board.clean_castling_rights()
    board.ep_square = usable_en_passant_square(board)
    board.halfmove_clock = min(board.halfmove_clock, MAX_COUNTER)
    board.fullmove_number = min(board.fullmove_number, MAX_COUNTER)
    return board


def require_playable(board: chess.Board) -> None:
    """Raise InputError unless the rules can be applied. No game need be able to reach the board."""
    for color in chess.COLORS:
        name = chess.COLOR_NAMES[color].capitalize()
        if (kings := chess.popcount(board.kings & board.occupied_co[color])) != 1:
            raise InputError(f"impossible position: {name} has {kings} kings")
        if (count := chess.popcount(board.occupied_co[color])) > MAX_PIECES_PER_SIDE:
            raise InputError(f"impossible position: {name} has {count} pieces")
    if board.pawns & chess.BB_BACKRANKS:
        raise InputError("impossible position: a pawn stands on a back rank")
    waiting_king = chess.lsb(board.kings & board.occupied_co[not board.turn])
    if board.is_attacked_by(board.turn, waiting_king):
        raise InputError("impossible position: the side not to move is in check")


def usable_en_passant_square(board: chess.Board) -> chess.Square | None:
    """Return the en passant square if a pawn can just have passed it and may be captured there."""
    square, step = board.ep_square, 8 if board.turn == chess.WHITE else -8
    if square is None or chess.square_rank(square) != (5 if step > 0 else 2):
        return None
    has_passed = board.piece_at(square - step) == chess.Piece(chess.PAWN, not board.turn)
    is_clear = not board.piece_at(square) and not board.piece_at(square + step)
    return square if has_passed and is_clear and board.has_legal_en_passant() else None


def legal_move(board: chess.Board, text: str) -> chess.Move:
    """Read a move in UCI notation. Castling may always be written as king takes rook."""
    try:
        move = chess.Move.from_uci(text.lower())
        if move and not move.drop and board.is_legal(move):
            return move
    except ValueError:
        pass
    raise InputError(f"illegal move {shorten(text)} in {board.fen()}")


def shorten(text: str, length: int = 120) -> str:
    """Cut the user's text to fit in a message."""
    return text if len(text) <= length else text[:length] + "..."
