"""Time management: how much time a move gets."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.limits import Limits
from engine.search.tunables import Tunables

LARGEST_SHARE = 0.7  # of the clock, for one move; it guards against forfeits, so it is no tunable
LEAST_PLANNED = 0.25  # of the clock, however much the overhead of the coming moves would take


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


def allocate_time(limits: Limits, overhead_ms: float, tunables: Tunables) -> Budget:
    """Return the move's time limits. `overhead_ms` is what a move loses on its way to the host."""
    soft = hard = math.inf
    if limits.clock_ms is not None and not limits.infinite:
        # The clock is spread over the same number of moves each time, so it shrinks slowly.
        moves = tunables.clock_moves if limits.increment_ms > 0 else tunables.sudden_death_moves
        if limits.moves_to_go is not None and limits.moves_to_go > 0:
            moves = min(moves, limits.moves_to_go + 1)
        on_clock = max(0, limits.clock_ms - overhead_ms)  # the increment comes after the move
        planned = on_clock + (moves - 1) * (max(0, limits.increment_ms) - overhead_ms)
        share = max(planned, LEAST_PLANNED * on_clock) / moves
        hard = min(share * tunables.hard_limit_percent / 100, LARGEST_SHARE * on_clock)
        # The last iteration runs on past the soft limit, and needs room to finish.
        soft = min(share * tunables.soft_limit_percent, hard * tunables.soft_of_hard_percent) / 100
    if limits.movetime_ms is not None and not limits.infinite:
        movetime = max(0, limits.movetime_ms)
        hard = min(hard, movetime - min(overhead_ms, movetime / 2))
    return Budget(min(soft, hard) / 1000, hard / 1000)


def soft_limit_factor(
    best_moves: Sequence[int], scores: Sequence[int], node_share: float, tunables: Tunables
) -> float:
    """Scale the soft limit: think on when in doubt, and move sooner when all is clear.

    It goes by best move stability, the trend of the score, and node-based time management.
    `best_moves` and `scores` are those of the iterations so far, and `node_share` is the part of
    all nodes that went into the present best move. A small one means that it has rivals.
    """
    if len(scores) < tunables.time_scaling_depth:
        return 1
    agreeing = sum(1 for _ in takewhile(lambda move: move == best_moves[-1], best_moves[-2::-1]))
    instability = max(0, tunables.stable_iterations - agreeing)
    stability = tunables.time_when_stable + tunables.time_by_instability * instability
    drop = scores[-1 - tunables.score_trend_iterations] - scores[-1]
    trend = 100 + tunables.time_by_score_drop * drop / 10
    trend = min(max(trend, tunables.time_when_score_rises), tunables.time_when_score_drops)
    by_nodes = tunables.time_at_full_node_share + tunables.time_by_node_share * (1 - node_share)
    return stability * trend * by_nodes / 100**3  # each is in percent


def smallest_factor(tunables: Tunables) -> float:
    """Return the least that `soft_limit_factor` can be."""
    stability, trend = tunables.time_when_stable, tunables.time_when_score_rises
    return stability * trend * tunables.time_at_full_node_share / 100**3
