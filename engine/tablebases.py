"""Syzygy endgame tables, probed at the root only: they rank the moves, and the search breaks ties.

DTZ is the number of plies to the next capture, pawn move or mate, all of which end the count
toward the fifty-move rule. It is positive for the side that wins.
"""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import chess
import chess.syzygy

from core.errors import InputError
from core.position import FIFTY_MOVES
from engine.root import Root

FREE_PLIES = 60  # while the win needs no more of the hundred, the search may pick its own way

# Ranks, far enough apart for any DTZ. Those of a loss are their negatives, and a draw's is 0.
WIN = 30_000
UNSURE = 20_000  # a win, but it is not known whether within the fifty moves
NEARLY_WON = 10_000


class Ranking(NamedTuple):
    rank: int
    outcome: int  # 1, 0 or -1


class Tablebases:
    def __init__(self, folders: str) -> None:
        """`folders` are separated as in the system's PATH. `problems` names those of no use."""
        self._tables = chess.syzygy.Tablebase()
        self.problems: list[str] = []
        self.most_pieces = 0
        for folder in filter(None, (part.strip(" ;") for part in folders.split(os.pathsep))):
            try:
                files = [
                    file for file in Path(folder).iterdir() if self._tables.add_file(str(file))
                ]
            except (OSError, ValueError) as error:
                self.problems.append(f"{folder}: {getattr(error, 'strerror', error)}")
                continue
            if not files:
                self.problems.append(f"{folder}: no Syzygy tables there")
            self.most_pieces = max(
                [self.most_pieces, *(len(file.stem) - len("v") for file in files)]
            )
        if self.problems and not self.most_pieces:
            raise InputError("; ".join(self.problems))

    def covers(self, board: chess.Board) -> bool:
        return chess.popcount(board.occupied) <= self.most_pieces and not board.castling_rights

    def rank(self, root: Root, has_time: Callable[[], bool]) -> bool:
        """Fill in the root's ranks and outcomes, and tell whether there was time to finish.

        WDL tells win from draw and loss. DTZ is far slower to probe, so it comes second, and
        only for the best moves.
        """
        board = root.board.copy(stack=root.board.halfmove_clock)
        must_hurry = has_repeated(board)
        rankings: dict[chess.Move, Ranking] = {}

        def judge(moves: list[chess.Move], by: Callable[[chess.Board, bool], Ranking]) -> bool:
            for move in moves:
                if not has_time():
                    return False
                board.push(move)
                rankings[move] = by(board, must_hurry)
                board.pop()
            return True

        with damage_named(root.board):
            if not judge(list(root.ranks), self._by_wdl):
                return False
            best = max(rankings.values()).outcome
            unsure = [move for move, it in rankings.items() if it == Ranking(best * UNSURE, best)]
            is_complete = best == 0 or judge(unsure, self._by_dtz)
        root.ranks = {move: ranking.rank for move, ranking in rankings.items()}
        root.outcomes = {move: ranking.outcome for move, ranking in rankings.items()}
        return is_complete

    def _by_wdl(self, after: chess.Board, must_hurry: bool) -> Ranking:
        """Rank the move that has just been made by the win, draw and loss table alone."""
        if after.is_checkmate():
            return Ranking(WIN + 1, 1)
        if after.halfmove_clock >= FIFTY_MOVES or after.is_repetition(3):
            return Ranking(0, 0)
        wdl = -self._tables.probe_wdl(after)
        if abs(wdl) < 2:  # at 1, only the fifty-move rule saves the other side
            return Ranking(wdl, 0)
        if wdl < 0:
            return Ranking(-UNSURE, -1)
        if must_hurry and allows_third_repetition(after):
            return Ranking(1, 0)
        return Ranking(WIN if after.halfmove_clock == 0 else UNSURE, 1)

    def _by_dtz(self, after: chess.Board, must_hurry: bool) -> Ranking:
        dtz = -self._tables.probe_dtz(after)
        plies = after.halfmove_clock + abs(dtz)
        if plies > FIFTY_MOVES:  # drawn by the rule, but a mistake may yet change that
            return Ranking(NEARLY_WON - plies if dtz > 0 else plies - NEARLY_WON, 0)
        if dtz < 0:
            return Ranking((plies if plies > FREE_PLIES else 0) - UNSURE, -1)
        return Ranking(WIN if plies <= FREE_PLIES and not must_hurry else WIN - plies, 1)


@contextlib.contextmanager
def damage_named(board: chess.Board) -> Iterator[None]:
    try:
        yield
    except chess.syzygy.MissingTableError as error:
        raise InputError(f"Syzygy: {error.args[0]}") from None
    except Exception as error:  # a damaged table can go wrong in any way
        ending = chess.syzygy.calc_key(board)
        raise InputError(f"Syzygy: a table needed for {ending} is damaged: {error}") from None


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
