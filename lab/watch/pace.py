"""Keeps what the workers spend on answers to a small share of the runner's CPU time."""

import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

SHARE = 0.04
LONGEST_PAUSE = 4.0  # seconds, since a page that lags more would not be live


class Pace:
    """With long games the runner hardly works, and an answer each second would exceed the share."""

    def __init__(self) -> None:
        self._first_seen: dict[int, float] = {}  # the CPU seconds of each process, by its id

    def allows(self, last_asked: float, answering: float, pids: Iterable[int]) -> bool:
        """Tell whether to ask again, when the answers so far took `answering` CPU seconds."""
        spent = 0.0
        for pid in pids:
            with suppress(psutil.Error):
                seconds = sum(psutil.Process(pid).cpu_times()[:2])
                spent += seconds - self._first_seen.setdefault(pid, seconds)
        return answering <= SHARE * spent or time.monotonic() >= last_asked + LONGEST_PAUSE
