"""The reference searcher plays while the compiled one is not there yet."""

import contextlib
import time
from collections.abc import Callable, Sequence
from functools import partial

import chess

from engine.clock import Budget
from engine.compile_wait import wait_for_compile
from engine.kernel import KERNEL
from engine.limits import Limits
from engine.reference.chess_game import ChessGame
from engine.reference.minimax import Verdict, alpha_beta
from engine.reports import Report
from engine.root import Root
from engine.search.scores import DRAW
from engine.signals import OnProgress, Signals
from eval.parameter_file import Parameters
from eval.plain import plain_score

DEPTHS = (1, 2)  # an odd depth would take any defended pawn with its last move


class OutOfTimeError(Exception):
    pass


class HurriedGame(ChessGame):
    """Keeps to the root's best-ranked moves, and gives up when it is told to."""

    def __init__(self, root: Root, parameters: Parameters, must_stop: Callable[[], bool]) -> None:
        super().__init__(root.board, partial(plain_score, parameters), is_ordered=True)
        self._ranks, self._must_stop = root.ranks, must_stop
        self.nodes = 0

    def moves(self) -> Sequence[chess.Move]:
        if self.ply > 0:
            return super().moves()
        best_rank = max(self._ranks.values())
        return [move for move in super().moves() if self._ranks.get(move) == best_rank]

    def play(self, move: chess.Move) -> None:
        if self.nodes >= len(self._ranks) and self._must_stop():  # depth 1 is always finished
            raise OutOfTimeError
        self.nodes += 1
        super().play(move)


def stand_in(
    root: Root,
    parameters: Parameters,
    limits: Limits,
    budget: Budget,
    signals: Signals,
    tell: OnProgress,
) -> Report | None:
    """Find a move while waiting for the compiled code. Return None if that came in time."""
    wait = budget.soft if budget.can_save_time else 0.8 * budget.hard  # the machine is busy

    def must_stop() -> bool:
        return signals.time_left(limits, Budget(hard=wait)) <= 0

    game = HurriedGame(root, parameters, must_stop)
    found: Verdict[chess.Move] = Verdict(DRAW, ())
    reached = 0
    with contextlib.suppress(OutOfTimeError):
        for depth in DEPTHS:
            found, reached = alpha_beta(game, depth), depth

    wait_for_compile(must_stop, lambda note: tell(Report(note=note)))
    if KERNEL.is_loaded and not must_stop():
        if not limits.is_timed:  # no clock was running, so the search's time and speed start here
            signals.started = time.perf_counter()
        return None
    score = round(found.value if root.board.turn == chess.WHITE else -found.value)
    cause = KERNEL.error or "Taipan is still compiling, which it does once"
    return Report(
        lines=(root.line(found.line, score, reached, reached),),
        depth=reached,
        nodes=game.nodes,
        seconds=signals.elapsed(),
        note=f"{cause}; this move is from the plain reference searcher",
    )
