"""Reading the `go` command."""

import contextlib
from dataclasses import dataclass, field

import chess

from engine.limits import Limits
from engine.uci.options import whole_number

CLOCK_WORDS = {"wtime", "btime", "winc", "binc", "movestogo"}
NUMBER_WORDS = CLOCK_WORDS | {"depth", "nodes", "mate", "movetime", "perft"}
FLAG_WORDS = {"infinite", "ponder", "searchmoves"}
LONGEST_GUESSED_CLOCK_MS = 5000


@dataclass
class Go:
    numbers: dict[str, int] = field(default_factory=dict)
    flags: set[str] = field(default_factory=set)
    moves: list[chess.Move] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def limits(self, turn: chess.Color) -> Limits:
        ours, theirs = "wb" if turn == chess.WHITE else "bw"
        numbers = self.numbers
        clock = numbers.get(f"{ours}time")
        has_other_limit = not numbers.keys() <= CLOCK_WORDS
        if clock is None and numbers and not has_other_limit:  # the host does expect a move
            clock = min(numbers.get(f"{theirs}time", 0), LONGEST_GUESSED_CLOCK_MS)
        return Limits(
            depth=numbers.get("depth"),
            nodes=numbers.get("nodes"),
            mate=numbers.get("mate"),
            movetime_ms=numbers.get("movetime"),
            clock_ms=clock,
            increment_ms=numbers.get(f"{ours}inc", 0),
            moves_to_go=numbers.get("movestogo"),
            moves=self.moves,
            infinite="infinite" in self.flags,
            ponder="ponder" in self.flags,
        )


def read_go(arguments: str) -> Go:
    """Read the words after `go`. Unknown ones are skipped, and a missing number counts as 0."""
    go, words = Go(), arguments.lower().split()
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in NUMBER_WORDS:
            number = whole_number(following)
            go.numbers[word] = number or 0
            if number is None:
                go.problems.append(f"expected a number after {word}, found {following!r}")
        elif word in FLAG_WORDS:
            go.flags.add(word)
        elif "searchmoves" in go.flags:
            with contextlib.suppress(ValueError):
                go.moves.append(chess.Move.from_uci(word))
    del go.problems[1:]  # one is enough to show what is wrong
    return go
