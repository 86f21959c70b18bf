"""Syzygy endgame tables, probed at the root only: they rank the moves, and the search breaks ties.

DTZ is the number of plies to the next capture, pawn move or mate, all of which end the count
toward the fifty-move rule. It is positive for the side that wins.
"""

import os
from collections.abc import Callable
from pathlib import Path

import chess
import chess.syzygy

from core.errors import InputError
from engine.root import Root

FIFTY_MOVES = 100
FREE_PLIES = 60  # while the win needs no more of the hundred, the search may pick its own way
WIN = 1_000_000  # ranks of a move lie between this and minus this


class Tablebases:
    def __init__(self, folders: str) -> None:
        """`folders` are separated as in the system's PATH. `problems` names those of no use."""
        self._tables = chess.syzygy.Tablebase()
        self.problems: list[str] = []
        self.most_men = 0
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
            self.most_men = max([self.most_men, *(len(file.stem) - len("v") for file in files)])
        if self.problems and not self.most_men:
            raise InputError("; ".join(self.problems))

    def covers(self, board: chess.Board) -> bool:
        return chess.popcount(board.occupied) <= self.most_men and not board.castling_rights

    def rank(self, root: Root, has_time: Callable[[], bool]) -> None:
        """Fill in the root's ranks and outcomes, or leave them all as they are."""
        board = root.board.copy(stack=root.board.halfmove_clock)
        must_hurry = has_repeated(board)
        judged = {}
        for move in root.ranks:
            if not has_time():
                return
            board.push(move)
            judged[move] = self._judge(board, must_hurry)
            board.pop()
        root.ranks = {move: rank for move, (rank, _) in judged.items()}
        root.outcomes = {move: outcome for move, (_, outcome) in judged.items()}

    def _judge(self, after: chess.Board, must_hurry: bool) -> tuple[int, int]:
        """The rank and the outcome of the move that has just been made."""
        if after.is_checkmate():
            return WIN, 1
        if after.halfmove_clock >= FIFTY_MOVES or after.is_repetition(3):
            return 0, 0
        dtz = -self._probe_dtz(after)
        if dtz == 0:
            return 0, 0
        plies = after.halfmove_clock + abs(dtz)
        if plies > FIFTY_MOVES:  # drawn by the rule, but a mistake may yet change that
            return (WIN // 2 - plies, 0) if dtz > 0 else (plies - WIN // 2, 0)
        if dtz < 0:
            return (plies if plies > FREE_PLIES else 0) - WIN, -1
        is_progress = after.halfmove_clock == 0
        is_free = is_progress or (plies <= FREE_PLIES and not must_hurry)
        return WIN if is_free else WIN - plies, 1

    def _probe_dtz(self, board: chess.Board) -> int:
        try:
            return self._tables.probe_dtz(board)
        except chess.syzygy.MissingTableError as error:
            raise InputError(f"Syzygy: {error.args[0]}") from None
        except Exception as error:  # a damaged table can go wrong in any way
            table = chess.syzygy.calc_key(board)
            raise InputError(f"Syzygy: a table for {table} is damaged: {error}") from None


def has_repeated(board: chess.Board) -> bool:
    """Has any position occurred twice since the last capture or pawn move?"""
    board = board.copy()
    while board.move_stack:
        if board.is_repetition(2):
            return True
        board.pop()
    return False
