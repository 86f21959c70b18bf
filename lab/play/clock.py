"""The two clocks of a game against a person."""

import math
import time
from dataclasses import dataclass, field

from lab.uci.limits import TimeControl

TENTHS_BELOW = 10  # seconds


@dataclass
class ChessClock:
    """It keeps the time after every move, so that a move can be taken back with its time."""

    control: TimeControl
    readings: list[float] = field(default_factory=list)  # the mover's seconds left, for each ply
    _started: float | None = None

    def start(self) -> None:
        """Run the clock of the side to move."""
        self._started = time.monotonic()

    def movers_seconds(self) -> float:
        used = 0 if self._started is None else time.monotonic() - self._started
        return max(self._before(len(self.readings)) - used, 0)

    def others_seconds(self) -> float:
        return self._before(len(self.readings) + 1)

    def moves_to_go(self) -> int | None:
        """Count the mover's moves until the clock is topped up."""
        period = self.control.moves
        return period - len(self.readings) // 2 % period if period else None

    def press(self) -> None:
        """End a move, which stops the clock until `start`."""
        top_up = self.control.seconds if self.moves_to_go() == 1 else 0
        self.readings.append(self.movers_seconds() + self.control.increment + top_up)
        self._started = None

    def _before(self, ply: int) -> float:
        first = self.control.seconds or self.control.increment
        return self.readings[ply - 2] if ply >= 2 else first


def clock_text(seconds: float) -> str:
    if seconds < TENTHS_BELOW:
        return f"0:{math.floor(10 * seconds) / 10:04.1f}"
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes}:{seconds:02}"
