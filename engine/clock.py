"""How much time a move gets."""

import math
from typing import NamedTuple

from engine.limits import Limits

MOVES_PLANNED_FOR = 22  # the clock is spread over this many, so what is left shrinks slowly
HARD_TO_SOFT = 4
LARGEST_SHARE = 0.7  # of the clock, for one move


class Budget(NamedTuple):
    """In seconds. No iteration starts after `soft`, and at `hard` the search is cut off."""

    soft: float = math.inf
    hard: float = math.inf


def allocate(limits: Limits, overhead_ms: float) -> Budget:
    """`overhead_ms` is what each move loses on its way to the host."""
    soft = hard = math.inf
    if limits.clock_ms is not None and not limits.infinite:
        moves = MOVES_PLANNED_FOR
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
