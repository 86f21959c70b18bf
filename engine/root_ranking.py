"""The tablebases rank the moves of a root that is in them, and the search breaks ties."""

from collections.abc import Callable
from typing import NamedTuple

import chess

from core.convert import position_of
from core.position import FIFTY_MOVES
from engine.root import Root
from engine.syzygy.probe import CURSED_WIN, WIN
from engine.syzygy.prober import Prober

FREE_PLIES = 60  # while the win needs no more of the hundred, the search may pick its own way

# Ranks, far enough apart for any DTZ. Those of a loss are their negatives, and a draw's is 0.
MATING = 40_000
WON = 30_000
UNSURE = 20_000  # a win, but it is not known whether within the fifty moves
NEARLY_WON = 10_000


class Ranking(NamedTuple):
    rank: int
    outcome: int  # 1, 0 or -1


class RootRanker:
    def __init__(self, prober: Prober, root: Root, has_fifty_move_rule: bool) -> None:
        self._prober, self._root, self._has_fifty_move_rule = prober, root, has_fifty_move_rule
        self._board = root.board.copy(stack=root.board.halfmove_clock)
        self._must_hurry = has_repeated(self._board)

    def rank(self, has_time: Callable[[], bool]) -> bool:
        """Fill in the root's ranks and outcomes, and tell whether there was time to finish.

        WDL tells win from draw and loss. DTZ comes second, and only for the best moves. A table
        that is missing or damaged raises InputError; what WDL has found by then still stands.
        """
        if not (by_wdl := self._judge(list(self._root.ranks), self._by_wdl, has_time)):
            return False
        best = max(by_wdl.values()).outcome
        unsure = [move for move, it in by_wdl.items() if best and it.rank == best * UNSURE]
        self._root.lacks_dtz = self._has_fifty_move_rule
        if unsure and not self._judge(unsure, self._by_dtz, has_time):
            return False
        self._root.is_ranked_in_full, self._root.lacks_dtz = True, False
        return True

    def _judge(
        self,
        moves: list[chess.Move],
        by: Callable[[chess.Board], Ranking],
        has_time: Callable[[], bool],
    ) -> dict[chess.Move, Ranking]:
        """Give the root the rankings of all these moves or of none, and return them."""
        rankings = {}
        for move in moves:
            if not has_time():
                return {}
            self._board.push(move)
            rankings[move] = by(self._board)
            self._board.pop()
        for move, ranking in rankings.items():
            self._root.ranks[move], self._root.outcomes[move] = ranking
        return rankings

    def _by_wdl(self, after: chess.Board) -> Ranking:
        """Rank the move that has just been made by the win, draw and loss table alone."""
        if after.is_checkmate():
            return Ranking(MATING, 1)
        is_too_late = self._has_fifty_move_rule and after.halfmove_clock >= FIFTY_MOVES
        if is_too_late or after.is_repetition(3):
            return Ranking(0, 0)
        verdict = -self._prober.wdl(position_of(after))
        if abs(verdict) < (WIN if self._has_fifty_move_rule else CURSED_WIN):
            return Ranking(verdict, 0)
        if verdict < 0:
            return Ranking(-UNSURE, -1)
        if self._must_hurry and allows_third_repetition(after):
            return Ranking(1, 0)
        # Should there be no DTZ, it is safe to start the count anew once the win is dragging on.
        is_dragging = self._must_hurry or self._root.board.halfmove_clock > FREE_PLIES
        return Ranking(WON if is_dragging and after.halfmove_clock == 0 else UNSURE, 1)

    def _by_dtz(self, after: chess.Board) -> Ranking:
        pos = position_of(after)
        if after.halfmove_clock == 0 and self._prober.wdl(pos) < 0:
            return Ranking(WON, 1)
        dtz = -self._prober.dtz(pos)
        plies = after.halfmove_clock + abs(dtz)
        if plies > FIFTY_MOVES and self._has_fifty_move_rule:  # but a mistake may yet change that
            return Ranking(NEARLY_WON - plies if dtz > 0 else plies - NEARLY_WON, 0)
        if dtz < 0:
            return Ranking((plies if plies > FREE_PLIES else 0) - UNSURE, -1)
        return Ranking(WON if plies <= FREE_PLIES and not self._must_hurry else WON - plies, 1)


def allows_third_repetition(board: chess.Board) -> bool:
    for reply in board.legal_moves:
        board.push(reply)
        is_third = board.is_repetition(3)
        board.pop()
        if is_third:
            return True
    return False


def has_repeated(board: chess.Board) -> bool:
    """Tell whether any position has occurred twice since the last capture or pawn move."""
    board = board.copy()
    while board.move_stack:
        if board.is_repetition(2):
            return True
        board.pop()
    return False
