"""How another thread steers a search."""

import math
import queue
import time
from collections.abc import Callable

from engine.clock import Budget
from engine.limits import Limits
from engine.reports import Report

LONGEST_WAIT = 0.25  # in seconds; a longer one would hold up Ctrl-C on Windows


class Signals:
    """Signals steer one search from any thread. Its clock runs from when they are made."""

    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.is_stopped = False
        self.hit_at: float | None = None
        self.inbox: queue.SimpleQueue[Report | None] = queue.SimpleQueue()  # None only wakes

    def stop(self) -> None:
        self.is_stopped = True
        self.inbox.put(None)

    def ponderhit(self) -> None:
        """Start the clock of a pondering search: the opponent has played the expected move."""
        self.hit_at = self.hit_at or time.perf_counter()
        self.inbox.put(None)

    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    def is_pondering(self, limits: Limits) -> bool:
        return limits.ponder and self.hit_at is None

    def time_left(self, limits: Limits, budget: Budget) -> float:
        """Return the seconds until the hard limit. Pondering is on the opponent's clock."""
        if self.is_stopped:
            return 0
        if self.is_pondering(limits):
            return math.inf
        on_our_clock_since = self.hit_at if limits.ponder and self.hit_at else self.started
        return on_our_clock_since + budget.hard - time.perf_counter()

    def receive(self, seconds: float) -> Report | None:
        try:
            return self.inbox.get(timeout=max(0, min(seconds, LONGEST_WAIT)))
        except queue.Empty:
            return None

    def hold_move(self, limits: Limits) -> None:
        """Analysis and pondering end when they are told to, even if nothing is left to find."""
        while not self.is_stopped and (limits.infinite or self.is_pondering(limits)):
            self.receive(math.inf)


OnProgress = Callable[[Report], object]
