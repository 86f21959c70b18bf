"""A chess position to explain."""

from typing import Self

import chess

from engine.reference.chess_game import ChessGame
from engine.search.scores import MATE, SLOWEST_MATE
from lab.explain.numbers import format_number
from lab.explain.subject import Subject


class ChessPosition(ChessGame, Subject[chess.Move]):
    kind = "chess"
    introduction = "Chess. White is MAX, and values are centipawns in White's favour."
    ordering = "the biggest captures first, and then moves towards the centre"

    def ordered(self) -> Self:
        return type(self)(self.board, self._evaluate, is_ordered=True)

    def name_move(self, move: chess.Move) -> str:
        return self.board.san(move)

    def picture(self) -> str:
        return self.board.fen()

    def name_value(self, value: float) -> str:
        """Write a value. +M2 is mate by White on its second move, and -M2 the same by Black."""
        if SLOWEST_MATE <= abs(value) <= MATE:
            return f"{'+' if value > 0 else '-'}M{(MATE - abs(round(value)) + 1) // 2}"
        return format_number(value)
