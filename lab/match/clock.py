"""One side's time in a game."""

import math

import chess

from lab.uci.limits import GoLimits

# Most engines start to stop only when a fixed time is up, and would lose every game.
FIXED_TIME_MARGIN_MS = 100


class Clock:
    def __init__(self, limits: GoLimits, margin_ms: int | None = None) -> None:
        self.limits = limits
        if margin_ms is None:
            margin_ms = FIXED_TIME_MARGIN_MS if limits.movetime else 0
        self._margin = margin_ms / 1000
        control = limits.clock
        # fastchess and Cute Chess too give the increment before the first move.
        self._left = control.seconds + control.increment if control else 0.0
        self._moves_to_go = control.moves if control else 0

    def allowance(self) -> float:
        """Return the seconds after which the next move is too late."""
        if self.limits.movetime:
            return self.limits.movetime / 1000 + self._margin
        return self._left + self._margin if self.limits.clock else math.inf

    def seconds_left(self) -> float | None:
        return self._left if self.limits.clock else None

    def spend(self, seconds: float) -> None:
        """Count a move that was made in time."""
        if control := self.limits.clock:
            self._left = max(self._left - seconds, 0) + control.increment
            if self._moves_to_go == 1:
                self._left += control.seconds
                self._moves_to_go = control.moves
            elif self._moves_to_go:
                self._moves_to_go -= 1

    def go_words(self, color: chess.Color, opponent: "Clock") -> str:
        words = []
        if self.limits.clock:
            # Some engines need both clocks, so one that the opponent lacks mirrors ours.
            other = opponent if opponent.limits.clock else self
            white, black = (self, other) if color else (other, self)
            words += [white._words("w"), black._words("b")]
            if self._moves_to_go:
                words.append(f"movestogo {self._moves_to_go}")
        return " ".join([*words, self.limits.go_words()]).strip()

    def _words(self, side: str) -> str:
        assert self.limits.clock
        time = f"{side}time {max(round(self._left * 1000), 1)}"  # 0 is often read as no limit
        increment = round(self.limits.clock.increment * 1000)
        return f"{time} {side}inc {increment}" if increment else time
