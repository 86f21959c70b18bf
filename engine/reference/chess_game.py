"""Chess as a `TwoPlayerGame`, on python-chess. White is MAX."""

from collections.abc import Callable, Sequence

import chess

from core.position import FIFTY_MOVES
from engine.search.scores import DRAW, MATE

Evaluate = Callable[[chess.Board], int]  # in centipawns for White


class ChessGame:
    """Draws and mates are scored as the compiled search scores them."""

    def __init__(self, board: chess.Board, evaluate: Evaluate, is_ordered: bool = False) -> None:
        self.board = board.copy(stack=min(board.halfmove_clock, FIFTY_MOVES))
        self._evaluate, self._is_ordered = evaluate, is_ordered
        self.ply = 0

    def moves(self) -> Sequence[chess.Move]:
        if self._is_drawn_by_rule():
            return []
        moves = list(self.board.legal_moves)
        return sorted(moves, key=self._priority, reverse=True) if self._is_ordered else moves

    def play(self, move: chess.Move) -> None:
        self.board.push(move)
        self.ply += 1

    def undo(self) -> None:
        self.board.pop()
        self.ply -= 1

    def is_max_to_move(self) -> bool:
        return self.board.turn == chess.WHITE

    def value(self) -> float:
        if self.board.is_checkmate():  # a quicker mate is worth more
            return self.ply - MATE if self.is_max_to_move() else MATE - self.ply
        if self._is_drawn_by_rule() or self.board.is_stalemate():
            return DRAW
        return self._evaluate(self.board)

    def _is_drawn_by_rule(self) -> bool:
        """The root is never drawn, as a move is wanted there whatever has gone before."""
        board = self.board
        if self.ply == 0:
            return False
        if board.halfmove_clock >= FIFTY_MOVES or board.is_insufficient_material():
            return True
        if board.halfmove_clock < 4 or not board.is_repetition(2):
            return False
        return board.is_repetition(3) or board.copy(stack=self.ply - 1).is_repetition(2)

    def _priority(self, move: chess.Move) -> tuple[int, int]:
        """Order by most valuable victim, least valuable attacker (MVV-LVA); then centralise."""
        victim = self.board.piece_type_at(move.to_square) or chess.PAWN
        gain = (victim if self.board.is_capture(move) else 0) + (move.promotion or 0)
        if gain:
            return gain, -(self.board.piece_type_at(move.from_square) or 0)
        return 0, distance_from_centre(move.from_square) - distance_from_centre(move.to_square)


def distance_from_centre(square: chess.Square) -> int:
    """Return the Manhattan distance from the centre of the board, in half squares."""
    return abs(2 * chess.square_file(square) - 7) + abs(2 * chess.square_rank(square) - 7)
