"""The thread pool of one search, and the watch that the calling thread keeps on the clock.

Lazy SMP: all threads search the same position and share only the transposition table. What one
has stored makes the others skip ahead, so they drift apart and help each other. At the
end they vote on the move.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import chess

from core.convert import earlier_keys, from_chess_move, legal_moves, position_of, to_chess_move
from core.moves import Move, from_to
from engine.clock import Budget, smallest_factor, soft_limit_factor
from engine.deepening import NO_NODE_LIMIT, Variation, deepen, set_root
from engine.limits import Limits
from engine.reports import Report
from engine.root import Root
from engine.search.history import age_history
from engine.search.scores import DRAW, EXACT, MAX_DEPTH, NO_BOUND, UPPER_BOUND, moves_to_mate
from engine.search.static_eval import unscaled_score
from engine.search.transposition import entry_move, hashfull, probe, tt_key_of
from engine.search.worker import Worker
from engine.signals import OnProgress, Signals
from engine.voting import best_thread_line, revised_vote

SECONDS_BETWEEN_PROGRESS = 1.0
SECONDS_BEFORE_BOUNDS = 1.0  # earlier ones would flash past unread
QUIET_SECONDS_ON_A_CLOCK = 0.05  # in a fast game, each line costs both sides thinking time
DEPTH_FOR_FORCED_MOVE = 4  # enough for a score and a move to ponder on


@dataclass
class ThreadPool:
    workers: Sequence[Worker]
    root: Root
    limits: Limits
    budget: Budget
    signals: Signals
    line_count: int

    def __post_init__(self) -> None:
        pos, keys = position_of(self.root.board), earlier_keys(self.root.board)
        self._ranks = {from_chess_move(pos, move): rank for move, rank in self.root.ranks.items()}
        for worker in self.workers:
            set_root(worker, pos, keys)
            age_history(worker)
            if self.limits.nodes is not None:
                worker.node_limit = max(
                    1, min(self.limits.nodes, NO_NODE_LIMIT) // len(self.workers)
                )
        # All there is to say if even the first depth is cut short.
        self._lines = [Variation((next(iter(self._ranks)),), DRAW, NO_BOUND, 0, 0)]
        self._depth = 1
        self._iterations: list[Variation] = []
        self._votes: list[Variation | None] = [None] * len(self.workers)
        self._has_thought_enough = self._is_finished = False
        self._error: Exception | None = None

    def run(self, on_progress: OnProgress) -> Report:
        """Search until a limit or a signal ends it. `on_progress` is called on this thread."""
        threads = [
            threading.Thread(target=self._run_thread, args=[index], daemon=True)
            for index in range(len(self.workers))
        ]
        started = []
        try:
            for thread in threads:
                thread.start()
                started.append(thread)
            self._watch(on_progress)
        finally:
            self._stop_workers()
            for thread in started:
                thread.join()
        if self._error:
            raise self._error
        best = self._chosen_line()
        if len(best.moves) == 1 and best.bound != EXACT:
            best = best._replace(moves=best.moves + self._ponder_move(best.moves[0]))
        return self._report([best, *self._lines[1:]])

    def _chosen_line(self) -> Variation:
        """Return the main thread's best line, unless a helper's wins the vote."""
        own_vote = self._votes[0]
        if self.line_count > 1 or self.limits.depth is not None or own_vote is None:
            return self._lines[0]
        winner = best_thread_line([vote for vote in self._votes if vote])
        return self._lines[0] if winner is own_vote else winner  # a vote's score may be a bound

    def _ponder_move(self, move: Move) -> tuple[Move, ...]:
        """Return the TT's reply, if it has one. A search that is cut short may leave no other."""
        board = self.root.board.copy(stack=self.root.board.halfmove_clock)
        board.push(self._chess_move(move))
        if board.is_fifty_moves() or board.is_repetition():
            return ()
        pos = position_of(board)
        reply = entry_move(probe(self.workers[0].tt, tt_key_of(pos.key, pos.halfmove_clock)))
        return (reply,) if reply in legal_moves(pos) else ()

    def _watch(self, on_progress: OnProgress) -> None:
        signals = self.signals
        progress_due = signals.elapsed() + SECONDS_BETWEEN_PROGRESS
        while not (self._is_finished and signals.inbox.empty()):
            time_left = signals.time_left(self.limits, self.budget)
            if time_left <= 0 or (
                self._has_thought_enough and not signals.is_pondering(self.limits)
            ):
                self._stop_workers()
                time_left = math.inf
            if report := signals.receive(min(time_left, progress_due - signals.elapsed())):
                on_progress(report)
            elif signals.elapsed() >= progress_due:
                progress_due = signals.elapsed() + SECONDS_BETWEEN_PROGRESS
                on_progress(self._progress())

    def _stop_workers(self) -> None:
        for worker in self.workers:
            worker.must_stop = True

    def _run_thread(self, index: int) -> None:
        try:
            if index == 0:
                self._search_as_main()
            else:
                self._search_as_helper(index)
        except Exception as error:  # raised again on the caller's thread
            self._error = error
            self._stop_workers()
        finally:
            if index == 0:
                self._is_finished = True
                self.signals.inbox.put(None)

    def _search_as_main(self) -> None:
        for lines in deepen(self.workers[0], self._ranks, self._max_depth(), self.line_count):
            best = lines[0]
            self._votes[0] = revised_vote(self._votes[0], best)
            if best.bound == EXACT or best.moves[0] != self._lines[0].moves[0]:
                self._lines = lines  # a bound on the same move says less than its full line
            self._depth = best.depth + (best.bound == EXACT)
            if best.bound == UPPER_BOUND and len(self._ranks) > 1:
                self._has_thought_enough = False  # while pondering, the move has come into doubt
            elif best.bound == EXACT:
                self._iterations.append(best)
                self._has_thought_enough = self._is_enough(best)
                if self._has_thought_enough and not self.signals.is_pondering(self.limits):
                    break
            if self._is_worth_telling(best):
                self.signals.inbox.put(self._report(lines))

    def _search_as_helper(self, index: int) -> None:
        for (line,) in deepen(self.workers[index], self._ranks, MAX_DEPTH):
            self._votes[index] = revised_vote(self._votes[index], line)

    def _is_worth_telling(self, best: Variation) -> bool:
        if self.workers[0].has_stopped:  # the result follows at once
            return False
        if best.bound != EXACT:
            return self.signals.elapsed() > SECONDS_BEFORE_BOUNDS
        return self.limits.clock_ms is None or self.signals.elapsed() > QUIET_SECONDS_ON_A_CLOCK

    def _max_depth(self) -> int:
        depth = MAX_DEPTH if self.limits.depth is None else self.limits.depth
        if self.limits.mate is not None and self.limits.is_exhaustive:
            depth = min(depth, 2 * self.limits.mate - 1)
        return max(1, min(depth, MAX_DEPTH))

    def _is_enough(self, best: Variation) -> bool:
        mate = moves_to_mate(best.score) if best.bound == EXACT else None
        if self.limits.mate is not None and mate is not None and 0 < mate <= self.limits.mate:
            return True
        return best.depth >= self._max_depth() or self.signals.elapsed() >= self._soft_limit(best)

    def _soft_limit(self, best: Variation) -> float:
        if not self.budget.can_save_time:
            return self.budget.soft
        if len(self._ranks) == 1 and best.depth >= DEPTH_FOR_FORCED_MOVE:
            return 0
        worker = self.workers[0]
        if self.signals.elapsed() < smallest_factor(worker.tunables) * self.budget.soft:
            return self.budget.soft  # no factor would matter yet, and at bullet each one costs
        node_share = worker.root.nodes_by_move[from_to(best.moves[0])] / worker.nodes
        moves, scores = zip(*((it.moves[0], it.score) for it in self._iterations), strict=True)
        return self.budget.soft * soft_limit_factor(moves, scores, node_share, worker.tunables)

    def _report(self, lines: Sequence[Variation]) -> Report:
        return Report(
            lines=tuple(
                self.root.line(
                    [self._chess_move(move) for move in line.moves],
                    unscaled_score(self.workers[0], line.score),
                    line.depth,
                    line.selective_depth,
                    line.bound,
                )
                for line in lines
            ),
            depth=lines[0].depth if lines else self._depth,
            nodes=sum(worker.nodes for worker in self.workers),
            seconds=self.signals.elapsed(),
            hashfull=hashfull(self.workers[0].tt),
            tablebase_hits=self.root.tablebase_hits + sum(it.probing.hits for it in self.workers),
        )

    def _progress(self) -> Report:
        root = self.workers[0].root
        current = self._chess_move(root.move) if root.move else None
        return replace(self._report([]), current_move=current, current_move_number=root.move_number)

    def _chess_move(self, move: int) -> chess.Move:
        return to_chess_move(move, self.root.board.chess960)
