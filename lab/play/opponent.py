"""Taipan's side of a game: its moves, its hints, and its view of a draw."""

import random
from dataclasses import replace

import chess

from engine import Engine, Limits, Line
from lab.play import etiquette
from lab.play.clock import ChessClock
from lab.play.scoresheet import Terms

DEFAULT_MOVETIME_MS = 1000
LIMITS_FOR_A_DRAW_OFFER = Limits(nodes=100_000)


class Opponent:
    def __init__(self, adviser: Engine, terms: Terms, may_resign: bool) -> None:
        """The adviser gives the hints, and plays too unless the terms name a rating."""
        self._adviser = self._engine = adviser
        if terms.elo is not None:
            self._engine = Engine()
            self._engine.set_strength(terms.elo, random.getrandbits(32))  # no two games are alike
        self._limits = Limits(depth=terms.depth, movetime_ms=terms.movetime)
        self._may_resign = may_resign
        self._scores: dict[int, int] = {}  # by ply, as moves may be taken back

    def choose(self, board: chess.Board, clock: ChessClock | None) -> chess.Move | None:
        """Return Taipan's move, or None if it resigns."""
        limits = self._limits_without_a_clock()
        if clock:
            limits = replace(
                self._limits,
                clock_ms=1000 * clock.movers_seconds(),
                increment_ms=1000 * clock.control.increment,
                moves_to_go=clock.moves_to_go(),
            )
        line = self._engine.search(board.copy(), limits).lines[0]
        self._scores = {ply: score for ply, score in self._scores.items() if ply < board.ply()}
        self._scores[board.ply()] = etiquette.centipawns_of(line)
        resigns = self._may_resign and etiquette.resigns(list(self._scores.values()))
        return None if resigns else line.moves[0]

    def offers_draw(self, board: chess.Board) -> bool:
        return etiquette.offers_draw(board, list(self._scores.values()))

    def accepts_draw(self, board: chess.Board) -> bool:
        """Weigh an offer that the player makes on their own turn."""
        line = self._adviser.search(board.copy(), LIMITS_FOR_A_DRAW_OFFER).lines[0]
        return etiquette.accepts_draw(board, -etiquette.centipawns_of(line))

    def hint(self, board: chess.Board) -> Line:
        return self._adviser.search(board.copy(), self._limits_without_a_clock()).lines[0]

    def _limits_without_a_clock(self) -> Limits:
        is_limited = self._limits.depth or self._limits.movetime_ms
        return self._limits if is_limited else Limits(movetime_ms=DEFAULT_MOVETIME_MS)
