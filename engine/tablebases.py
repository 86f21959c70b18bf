"""How a search uses the Syzygy tables: it is lent them, or they rank the root's moves for it."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import chess

from core.errors import InputError
from core.jit.records import pointer_at
from engine.clock import Budget
from engine.defaults import SYZYGY_PROBE_DEPTH, SYZYGY_PROBE_LIMIT
from engine.limits import Limits
from engine.reports import Report
from engine.root import Root
from engine.root_ranking import RootRanker
from engine.search.worker import Worker
from engine.signals import OnProgress, Signals
from engine.syzygy.files import TableFiles
from engine.syzygy.prober import Prober

SHARE_FOR_RANKING = 0.75  # of the hard limit


class TablebaseUse(NamedTuple):
    probe_depth: int = SYZYGY_PROBE_DEPTH
    probe_limit: int = SYZYGY_PROBE_LIMIT
    has_fifty_move_rule: bool = True


class Tablebases:
    def __init__(self, folders: str) -> None:
        """`folders` are separated as in the system's PATH. `problems` names those of no use."""
        self._files = TableFiles(folders)
        self.problems = self._files.folder_problems
        self._notes: list[str] = []  # of the present search
        self._told: set[str] = set()

    def consult(
        self, root: Root, use: TablebaseUse, limits: Limits, budget: Budget, signals: Signals
    ) -> Budget:
        """Rank the root's moves if it is in the tables. Return the budget, that time made good."""
        for file in self._files.used:
            file.refuse_if_changed()
        board = root.board
        if chess.popcount(board.occupied) > self._most_pieces(use) or board.clean_castling_rights():
            return budget
        allowed = Budget(hard=SHARE_FOR_RANKING * budget.hard)
        ranker = RootRanker(Prober(self._files), root, use.has_fifty_move_rule)
        try:
            if not ranker.rank(lambda: signals.time_left(limits, allowed) > 0):
                self._notes.append("there was no time to probe every move")
        except InputError as error:
            # To have no DTZ files is a common choice, and costs little, so it is said only once.
            if not root.outcomes or str(error) not in self._told:
                self._notes.append(str(error))
        return Budget(min(budget.soft + signals.elapsed(), budget.hard), budget.hard)

    def lend_to(self, workers: Sequence[Worker], root: Root, use: TablebaseUse) -> None:
        """Let the workers probe, unless the root's ranks already make sure of the result."""
        for worker in workers:
            probing = worker.probing
            probing.tables = pointer_at(self._files.wdl_tables)
            probing.most_pieces = 0 if root.is_ranked_in_full else self._most_pieces(use)
            probing.least_depth = use.probe_depth
            probing.has_fifty_move_rule = use.has_fifty_move_rule

    @contextlib.contextmanager
    def telling_problems(self, tell: OnProgress) -> Iterator[OnProgress]:
        """Yield a `tell` that puts a note before a report for each file newly found unusable."""

        def tell_problems() -> None:
            found = [file.problem for file in self._files.used.copy() if file.problem]
            notes, self._notes = self._notes + [it for it in found if it not in self._told], []
            for note in dict.fromkeys(notes):
                self._told.add(note)
                tell(Report(note=f"Syzygy: {note}"))

        def tell_both(report: Report) -> None:
            tell_problems()
            tell(report)

        tell_problems()
        yield tell_both
        tell_problems()

    def _most_pieces(self, use: TablebaseUse) -> int:
        return min(use.probe_limit, self._files.wdl_tables.most_pieces)
