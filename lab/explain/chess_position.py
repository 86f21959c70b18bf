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
        """+M2 is mate by White on its second move from the root, and -M2 the same by Black."""
        if SLOWEST_MATE <= abs(value) <= MATE:
            return f"{'+' if value > 0 else '-'}M{(MATE - abs(round(value)) + 1) // 2}"
        return format_number(value)

    def _promise(self, move: chess.Move) -> tuple[int, int]:
        """Quiet moves need an order too, or an opening would have none."""
        gain, cheapness = super()._promise(move)
        if gain:
            return gain, cheapness
        return 0, distance_from_centre(move.from_square) - distance_from_centre(move.to_square)


def distance_from_centre(square: chess.Square) -> int:
    """In half squares, along the rank and then the file."""
    return abs(2 * chess.square_file(square) - 7) + abs(2 * chess.square_rank(square) - 7)
