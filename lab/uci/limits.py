"""What bounds a search: a clock, a fixed time, nodes or depth."""

import re
from dataclasses import dataclass

from core.errors import InputError

SECONDS = r"(?:\d{1,9}(?:\.\d*)?|\.\d+)"
TIME_CONTROL = re.compile(rf"(?:(\d+)/)?(?:(\d+):)?({SECONDS})s?(?:\+({SECONDS})s?)?")


@dataclass(frozen=True)
class TimeControl:
    seconds: float
    increment: float = 0.0
    moves: int = 0  # in a period; 0 when the time is for the whole game

    @staticmethod
    def parse(text: str) -> "TimeControl":
        if match := TIME_CONTROL.fullmatch(text.strip()):
            moves, minutes, seconds, increment = (float(part or 0) for part in match.groups())
            if minutes + seconds + increment > 0:
                return TimeControl(60 * minutes + seconds, increment, int(moves))
        raise InputError(
            f"bad time control {text!r}: write [moves/]seconds[+increment], as in 5+0.05 or 40/60"
        )

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:g}" + (f"+{self.increment:g}" if self.increment else "")


@dataclass(frozen=True)
class GoLimits:
    """The first limit reached ends the search."""

    clock: TimeControl | None = None
    movetime: int | None = None  # ms
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        if self.clock and self.movetime:
            raise InputError("give a time control or a fixed time a move, not both")

    def __bool__(self) -> bool:
        return self.timed or bool(self.nodes or self.depth)

    @property
    def timed(self) -> bool:
        return bool(self.clock or self.movetime)

    def over(self, general: "GoLimits") -> "GoLimits":
        """Return these limits, with the general ones where these are silent."""
        time = self if self.timed else general
        return GoLimits(
            time.clock, time.movetime, self.nodes or general.nodes, self.depth or general.depth
        )

    def go_words(self) -> str:
        """Return the arguments of `go`, apart from the clock, whose state only a game knows."""
        fixed = {"movetime": self.movetime, "nodes": self.nodes, "depth": self.depth}
        return " ".join(f"{word} {value}" for word, value in fixed.items() if value)

    def __str__(self) -> str:
        return f"tc {self.clock} {self.go_words()}".strip() if self.clock else self.go_words()
