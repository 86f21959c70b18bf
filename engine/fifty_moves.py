"""Play at and after the fifty-move rule's limit, where some hosts go on until 75 moves."""

from collections.abc import Callable, Iterable

import chess

from core.position import FIFTY_MOVES

PLIES_OF_GRACE = 50  # from the fifty-move rule to the seventy-five-move rule


def played_on(board: chess.Board) -> chess.Board:
    """Return the board with its halfmove clock put back, if that has run out.

    Nobody has claimed the draw. If the search took every move for one, it would play any.
    """
    if board.halfmove_clock < FIFTY_MOVES:
        return board
    board = board.copy()
    board.halfmove_clock = FIFTY_MOVES - PLIES_OF_GRACE + board.halfmove_clock % PLIES_OF_GRACE
    return board


def lesser_drawing_moves(
    board: chess.Board,
    moves: Iterable[chess.Move],
    choose: Callable[[chess.Board, list[chess.Move]], chess.Move | None],
) -> list[chess.Move]:
    """Return the moves that complete the fifty, but for the best one if the game should go on.

    To the search they are all draws, even one that hangs the queen.
    """
    if board.halfmove_clock != FIFTY_MOVES - 1:
        return []
    drawing, going_on = [move for move in moves if not board.is_zeroing(move)], board.copy()
    going_on.halfmove_clock -= PLIES_OF_GRACE
    best = choose(going_on, drawing) if drawing else None
    return [move for move in drawing if move != best]
