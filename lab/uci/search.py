"""What an engine said about one search."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

NUMBER_FIELD = re.compile(r"\s(depth|nodes|multipv|cp|mate)\s+([-+]?[0-9]{1,18})\b")


class Score(NamedTuple):
    """From the mover's side. One of the two is set; `mate` counts moves, as in UCI."""

    centipawns: int | None = None
    mate: int | None = None


class Info(NamedTuple):
    score: Score | None
    depth: int | None
    nodes: int | None


@dataclass(frozen=True, slots=True)
class Search:
    move: str  # as the engine wrote it: the caller checks that it is legal
    ponder: str | None
    seconds: float  # by our clock, never the engine's
    score: Score | None
    depth: int
    nodes: int

    @staticmethod
    def parse(output: str, seconds: float) -> "Search":
        """Read output that ends with `bestmove`. Only its last few lines cost any time."""
        words = output.rstrip().rpartition("\n")[2].split()
        score = depth = nodes = None
        for info in _latest_first(output):
            nodes = nodes or info.nodes
            score = score or info.score
            if score and info.depth is not None:
                depth = info.depth
                break
        return Search(
            move=words[1] if len(words) > 1 else "",
            ponder=words[3] if len(words) > 3 and words[2] == "ponder" else None,
            seconds=seconds,
            score=score,
            depth=max(depth or 0, 0),
            nodes=max(nodes or 0, 0),
        )


def _latest_first(output: str) -> Iterator[Info]:
    """The reports on the main line."""
    for line in reversed(output.split("\n")):
        if not line.lstrip().startswith("info"):
            continue
        line = line.partition(" string")[0]
        numbers = {word: int(number) for word, number in NUMBER_FIELD.findall(line)}
        if numbers.get("multipv", 1) > 1:
            continue
        score = None
        if "mate" in numbers:
            score = Score(mate=numbers["mate"])
        elif "cp" in numbers:
            score = Score(centipawns=numbers["cp"])
        yield Info(score, numbers.get("depth"), numbers.get("nodes"))
