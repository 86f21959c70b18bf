"""What bounds a search: a clock, a fixed time, nodes or depth."""

import re
from dataclasses import dataclass, field

from core.errors import InputError

SECONDS = r"(?:\d{1,9}(?:\.\d*)?|\.\d+)"
PERIOD = r"(?:(\d{1,9})/|inf(?:inite)?/)?"
TIME_CONTROL = re.compile(rf"{PERIOD}(?:(\d{{1,7}}):)?({SECONDS})s?(?:\+({SECONDS})s?)?")
NO_CLOCK = ("inf", "infinite")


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
    lifts_clock: bool = field(default=False, compare=False)  # tc=inf: no general clock applies

    @staticmethod
    def parse(
        tc: str | None, movetime: int | None, nodes: int | None, depth: int | None
    ) -> "GoLimits":
        """Make limits from a time control as it is typed, and the fixed limits."""
        lifts_clock = (tc or "").strip().lower() in NO_CLOCK
        clock = TimeControl.parse(tc) if tc and not lifts_clock else None
        return GoLimits(clock, movetime, nodes, depth, lifts_clock)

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
        clock = None if self.lifts_clock else time.clock
        nodes, depth = self.nodes or general.nodes, self.depth or general.depth
        return GoLimits(clock, time.movetime, nodes, depth, self.lifts_clock or general.lifts_clock)

    def fixed(self) -> dict[str, int]:
        """Return the limits that are the same for every move, by their words in `go`."""
        limits = {"movetime": self.movetime, "nodes": self.nodes, "depth": self.depth}
        return {word: value for word, value in limits.items() if value}

    def go_words(self) -> str:
        """Return the arguments of `go`, apart from the clock, whose state only a game knows."""
        return " ".join(f"{word} {value}" for word, value in self.fixed().items())

    def __str__(self) -> str:
        return f"tc {self.clock} {self.go_words()}".strip() if self.clock else self.go_words()
