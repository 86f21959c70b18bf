"""Time management: how much time a move gets."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.limits import Limits

MOVES_PLANNED_FOR = 22  # the clock is spread over this many, so what is left shrinks slowly
MOVES_IN_SUDDEN_DEATH = 32
HARD_TO_SOFT = 4
FIRST_DEPTH_TO_JUDGE = 6
LARGEST_SHARE = 0.7  # of the clock, for one move


class Budget(NamedTuple):
    """The soft and hard time limits of a move, in seconds.

    No iteration starts after `soft` times `soft_limit_factor`, and `hard` cuts the search off.
    """

    soft: float = math.inf
    hard: float = math.inf

    @property
    def can_save_time(self) -> bool:
        """Only on a clock is the time that one move leaves unused of use to another."""
        return self.soft < self.hard


def allocate_time(limits: Limits, overhead_ms: float) -> Budget:
    """Return the move's time limits. `overhead_ms` is what a move loses on its way to the host."""
    soft = hard = math.inf
    if limits.clock_ms is not None and not limits.infinite:
        moves = MOVES_PLANNED_FOR if limits.increment_ms > 0 else MOVES_IN_SUDDEN_DEATH
        if limits.moves_to_go is not None and limits.moves_to_go > 0:
            moves = min(moves, limits.moves_to_go + 1)
        on_clock = max(0, limits.clock_ms - overhead_ms)  # the increment comes after the move
        planned = on_clock + (moves - 1) * (max(0, limits.increment_ms) - overhead_ms)
        share = max(planned, on_clock / 4) / moves
        hard = min(HARD_TO_SOFT * share, LARGEST_SHARE * on_clock)
        soft = min(0.7 * share, hard / 2)  # the last iteration runs on past it
    if limits.movetime_ms is not None and not limits.infinite:
        movetime = max(0, limits.movetime_ms)
        hard = min(hard, movetime - min(overhead_ms, movetime / 2))
    return Budget(min(soft, hard) / 1000, hard / 1000)


def soft_limit_factor(best_moves: Sequence[int], scores: Sequence[int], node_share: float) -> float:
    """Scale the soft limit: think on when in doubt, and move sooner when all is clear.

    It goes by best move stability, the trend of the score, and node-based time management.
    `best_moves` and `scores` are those of the iterations so far, and `node_share` is the part of
    all nodes that went into the present best move. A small one means that it has rivals.
    """
    if len(scores) < FIRST_DEPTH_TO_JUDGE:
        return 1
    agreeing = sum(1 for _ in takewhile(lambda move: move == best_moves[-1], best_moves[-2::-1]))
    stability = 1.4 - 0.09 * min(agreeing, 6)
    trend = min(max(1 + (scores[-4] - scores[-1]) / 100, 0.85), 1.5)
    return stability * trend * (2.1 - 1.5 * node_share)
