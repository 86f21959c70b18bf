"""A game on compiled positions. A python-chess board would take longer than a shallow search."""

import copy
from typing import Self

import chess

from core.bitboards import WHITE
from core.convert import position_of
from core.make_move import make_move
from core.movegen import generate_moves
from core.moves import Move, MoveList
from core.position import FIFTY_MOVES, Position
from core.zobrist import Key
from lab.data.compiled.packing import BLACK_WINS, DRAW, WHITE_WINS, is_dead


class CompiledGame:
    def __init__(self, board: chess.Board) -> None:
        self.pos, self.ply = position_of(board), board.ply()
        # What repetitions depend on: the last position that no earlier one can follow, and since.
        self.anchor = self.pos
        self.recent_moves: list[Move] = []
        self.earlier_keys: list[Key] = []
        self._moves = MoveList()
        generate_moves(self.pos, self._moves)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.recent_moves, twin.earlier_keys = [*self.recent_moves], [*self.earlier_keys]
        twin._moves = copy.copy(self._moves)
        return twin

    def legal_moves(self) -> list[Move]:
        return self._moves.moves[: self._moves.count]  # type: ignore[index, return-value]

    def play(self, move: Move) -> None:
        before, self.pos = self.pos, Position()
        make_move(before, move, self.pos)
        generate_moves(self.pos, self._moves)
        self.ply += 1
        if self.pos.halfmove_clock:
            self.recent_moves.append(move)
            self.earlier_keys.append(before.key)
        else:
            self.anchor, self.recent_moves, self.earlier_keys = self.pos, [], []

    def result(self) -> int | None:
        """Return the result by the laws, with every draw claimed, or None if the game goes on."""
        pos = self.pos
        if not self._moves.count and pos.checkers:
            return BLACK_WINS if pos.side == WHITE else WHITE_WINS
        is_drawn = (
            not self._moves.count
            or pos.halfmove_clock >= FIFTY_MOVES
            or self.earlier_keys.count(pos.key) >= 2
            or (not self.recent_moves and is_dead(pos))
        )
        return DRAW if is_drawn else None
