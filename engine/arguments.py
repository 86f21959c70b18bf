"""Checks what a caller from Python gives to a search, so that a mistake is refused by name."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral, Real

import chess

from core.errors import InputError
from core.fen import require_playable
from engine.limits import Limits

WHOLE_LIMITS = ("depth", "nodes", "mate")
OTHER_LIMITS = ("movetime_ms", "clock_ms", "increment_ms", "moves_to_go")


def require_type(name: str, value: object, kind: type, expected: str) -> None:
    """Raise TypeError, with the words `expected`, unless the argument is of the right kind."""
    if not isinstance(value, kind):
        given = f"{type(value).__module__}.{type(value).__qualname__}".removeprefix("builtins.")
        raise TypeError(f"{name} must be {expected}, not {given}")


def require_chess(board: chess.Board) -> None:
    """Refuse anything but a playable position of chess or Chess960."""
    require_type("board", board, chess.Board, "a chess.Board, as from chess.Board(fen)")
    if board.uci_variant != chess.Board.uci_variant:
        raise InputError(f"Taipan plays chess and Chess960, not the variant {board.uci_variant}")
    require_playable(board)


def checked_limits(limits: Limits) -> Limits:
    """Return the limits with their moves as a tuple, or raise TypeError."""
    require_type("limits", limits, Limits, "Taipan's Limits, as in Limits(depth=10)")
    for name in (*WHOLE_LIMITS, *OTHER_LIMITS):
        kind, expected = (Integral, "an int") if name in WHOLE_LIMITS else (Real, "a number")
        if (value := getattr(limits, name)) is not None:
            require_type(f"Limits.{name}", value, kind, expected)
    require_type("Limits.moves", limits.moves, Iterable, "a list of chess.Move")
    moves = tuple(limits.moves)
    for move in moves:
        require_type("each of Limits.moves", move, chess.Move, "a chess.Move, as from_uci gives")
    return replace(limits, moves=moves, increment_ms=limits.increment_ms or 0)
