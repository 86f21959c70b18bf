"""The engine as one object: its settings, its memory, and the way from a position to a move."""

import os
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path

import chess

from core.errors import InputError
from core.jit.records import new_aligned, pointer_at, zero
from engine.arguments import checked_limits, require_chess, require_type
from engine.book import Book
from engine.clock import Budget, allocate_time
from engine.defaults import (
    BOOK_DEPTH,
    HASH_MB,
    MOVE_OVERHEAD_MS,
    SYZYGY_PROBE_DEPTH,
    SYZYGY_PROBE_LIMIT,
)
from engine.fifty_moves import lesser_drawing_moves, played_on
from engine.handicap import handicap, lift_handicap
from engine.hash_memory import HashMemory
from engine.kernel import KERNEL
from engine.limits import Limits
from engine.reference.stand_in import stand_in
from engine.reports import Report
from engine.root import Root
from engine.search.scores import DRAW, MATE
from engine.search.tunables import default_tunables
from engine.search.worker import Worker
from engine.signals import OnProgress, Signals
from engine.strength import Level, level_for
from engine.tablebases import Tablebases, TablebaseUse
from engine.thread_pool import ThreadPool
from eval import DEFAULT_EVALUATION
from eval.choice import Model, classical, load_model, parameters_beside, wdl_of
from eval.network.file import Network
from eval.network.weights import weights_of
from eval.parameter_file import Parameters
from eval.scorer import Scorer, set_weights

QUICK_NODES = 5000


class Engine:
    """An engine runs one search at a time. Its settings may be changed between searches.

    The first engine on a machine starts a compile. A search under a time limit does not wait
    for it, but plays a weak move and says so; `wait_until_compiled` avoids that.
    """

    def __init__(
        self,
        *,
        hash_mb: int = HASH_MB,
        threads: int = 1,
        evaluation: str | Path = DEFAULT_EVALUATION,
    ) -> None:
        KERNEL.start()
        self.threads = threads
        self.multipv = 1
        self.move_overhead_ms = MOVE_OVERHEAD_MS
        self.book_depth = BOOK_DEPTH  # the last move number at which the book is used
        self.tunables = default_tunables()
        self._book: Book | None = None
        self._tablebases: Tablebases | None = None
        self._tablebase_use = TablebaseUse()
        self._memory = HashMemory(hash_mb)
        self._workers: list[Worker] = []
        self._scorer: tuple[Model, Scorer] | None = None
        self._level: Level | None = None
        self._seed = 0
        self._chosen_model = load_model(evaluation)

    @property
    def model(self) -> Model:
        """Return the evaluation in use, which at a limited strength is always `classical`."""
        return classical() if self._level else self._chosen_model

    @property
    def parameters(self) -> Parameters:
        """Return the classical weights in use. Beside a network, they score textbook endings."""
        return parameters_beside(self.model)

    def wait_until_compiled(self) -> None:
        KERNEL.load()
        self.prepare()

    def set_hash(self, megabytes: int) -> None:
        self._memory.resize(megabytes)

    def set_evaluation(self, evaluation: str | Path | Model) -> None:
        """Choose the evaluation by its name, or load it from a parameter file or a network."""
        if not isinstance(evaluation, Model):
            evaluation = load_model(evaluation)
        if evaluation != self._chosen_model:
            self._chosen_model, self._workers = evaluation, []
            self._memory.clear()

    def set_strength(self, elo: int | None, seed: int = 0) -> None:
        """Limit the strength, or with None lift the limit. Another seed makes other mistakes."""
        level = None if elo is None else level_for(elo)
        if (level, seed) != (self._level, self._seed):
            self._level, self._seed, self._workers = level, seed, []
            self._memory.clear()

    def set_book(self, path: str | Path | None) -> None:
        self._book = Book(Path(path)) if path else None

    def set_tablebases(self, folders: str | Path | None) -> list[str]:
        """Open Syzygy folders, separated as in PATH. Return a message for each that is no use."""
        self._tablebases = Tablebases(str(folders)) if folders else None
        self._memory.clear()  # it may hold the verdicts of other tables
        return self._tablebases.problems if self._tablebases else []

    def set_tablebase_use(
        self,
        *,
        probe_depth: int = SYZYGY_PROBE_DEPTH,
        probe_limit: int = SYZYGY_PROBE_LIMIT,
        fifty_move_rule: bool = True,
    ) -> None:
        """Set what the options SyzygyProbeDepth, SyzygyProbeLimit and Syzygy50MoveRule do."""
        require_type("probe_depth", probe_depth, Integral, "an int")
        require_type("probe_limit", probe_limit, Integral, "an int")
        use = TablebaseUse(probe_depth, max(0, probe_limit), bool(fifty_move_rule))
        if use != self._tablebase_use and self._tablebases:
            self._memory.clear()
        self._tablebase_use = use

    def new_game(self) -> None:
        """Forget all earlier searches. With one thread, a search can then be repeated."""
        self._memory.clear()
        for worker in self._workers:
            zero(worker.history)
            zero(worker.stack)

    def evaluate(self, board: chess.Board) -> int:
        """Return the static evaluation in centipawns, for the side to move, as a `Line` has it.

        Nothing is searched, so a hanging piece or even a mate goes unseen. This waits for the
        compile, and raises the same errors as `search`.
        """
        require_chess(board)
        if not self._scorer or self._scorer[0] is not self.model:
            KERNEL.load()
            self._scorer = self.model, Scorer(self.model)
        whites = self._scorer[1].score(board)
        return whites if board.turn == chess.WHITE else -whites

    def search(
        self,
        board: chess.Board,
        limits: Limits,
        on_progress: OnProgress | None = None,
        signals: Signals | None = None,
        *,
        use_book: bool = True,
    ) -> Report:
        """Search a position, with the game that led to it. The board is left as it is.

        `on_progress` is called on the caller's thread, last of all with the result.
        An argument of the wrong type raises TypeError, and a bad position InputError.
        """
        require_chess(board)
        limits = checked_limits(limits)
        signals, tell = signals or Signals(), on_progress or (lambda report: None)
        require_type("signals", signals, Signals, "a Signals")
        if not callable(tell):
            raise TypeError("on_progress must be a function that takes a Report")
        board = played_on(board)
        root = Root(board, dict.fromkeys(allowed_moves(board, limits), 0), wdl_of(self.model))
        budget = allocate_time(limits, self.move_overhead_ms, self.tunables)
        if not root.ranks:
            result = Report(lines=(root.line([], -MATE if board.is_check() else DRAW, 0, 0),))
        elif use_book and (move := self._book_move(board, limits, tell)):
            root.ranks = {move: 0}
            result = self._run_search(
                root, replace(limits, depth=2), Budget(0, 0), signals, lambda _: None
            )
            result = replace(result, note="book move")
        else:
            result = self._run_search(root, limits, budget, signals, tell)
        tell(result)
        signals.hold_move(limits)
        return result

    def _book_move(self, board: chess.Board, limits: Limits, tell: OnProgress) -> chess.Move | None:
        if not self._book or board.fullmove_number > self.book_depth:
            return None
        is_play = replace(limits, ponder=False).ends_by_itself and limits.mate is None
        if not is_play or limits.moves or self.multipv > 1:
            return None
        try:
            return self._book.choose(board)
        except InputError as error:
            tell(Report(note=str(error)))
            return None

    def _run_search(
        self, root: Root, limits: Limits, budget: Budget, signals: Signals, tell: OnProgress
    ) -> Report:
        if not KERNEL.is_loaded and (
            result := stand_in(root, self.parameters, limits, budget, signals, tell)
        ):
            return result
        choose = partial(self._quick_choice, tell)
        lesser_moves = lesser_drawing_moves(root.board, root.ranks, choose)
        workers = self.ready_workers(is_selective=not limits.is_exhaustive)
        if self._level and limits.mate is None:
            limits = handicap(self._level, self._seed, workers[0], root.board, limits, self.multipv)

        # The quickest way to a capture is not the quickest mate, so `go mate` does without tables.
        tablebases = None if self._level or limits.mate else self._tablebases
        if tablebases:
            budget = tablebases.consult(root, self._tablebase_use, limits, budget, signals)
            tablebases.lend_to(workers, root, self._tablebase_use)
        for move in lesser_moves:
            root.ranks[move] -= 1
        pool = ThreadPool(workers, root, limits, budget, signals, max(1, self.multipv))
        with tablebases.telling_problems(tell) if tablebases else nullcontext(tell) as tell:
            return pool.run(tell)

    def _quick_choice(
        self, tell: OnProgress, board: chess.Board, moves: list[chess.Move]
    ) -> chess.Move | None:
        def tell_note(report: Report) -> None:  # a damaged table is named only once
            if report.note:
                tell(report)

        limits = Limits(nodes=QUICK_NODES, moves=moves)
        return self.search(board, limits, tell_note, use_book=False).move

    def prepare(self) -> None:
        """Build a worker for each thread now, and not on the clock. The kernel must be loaded."""
        # More threads than cores would only queue up.
        count = 1 if self._level else max(1, min(self.threads, usable_cores()))
        del self._workers[count:]
        while len(self._workers) < count:
            self._workers.append(self._new_worker())

    def _new_worker(self) -> Worker:
        worker = new_aligned(Worker)
        zero(worker.history)  # claims the pages now, and not on the clock
        set_weights(worker.evaluator, self.parameters)
        if isinstance(self.model, Network):
            worker.has_network = True
            first = self._workers[0] if self._workers else None
            worker.network = first.network if first else pointer_at(weights_of(self.model))
        return worker

    def ready_workers(self, is_selective: bool = True) -> list[Worker]:
        """Return a worker for each thread, set for a new search."""
        self.prepare()
        self._memory.begin_search()
        for worker in self._workers:
            self._memory.lend_to(worker.tt)
            worker.tunables = self.tunables
            worker.is_selective = is_selective
            worker.probing.most_pieces = 0
            lift_handicap(worker)
        return self._workers


def allowed_moves(board: chess.Board, limits: Limits) -> list[chess.Move]:
    """Return the legal moves among `limits.moves`, or all legal moves if there are none."""
    asked = [board.parse_uci(move.uci()) for move in limits.moves if move and board.is_legal(move)]
    return asked or list(board.legal_moves)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
