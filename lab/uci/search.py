"""What an engine said about one search."""

import re
from typing import NamedTuple

LONGEST_NUMBER = 18
LATER_LINE = re.compile(r"multipv\s+0*(?:[2-9]|1\d)")
RANKED_LINE = re.compile(
    r" multipv (\d+) .*?score (cp|mate) ([-+]?\d{1,9}) (\w*bound)?.*(?<= )pv (.*)"
)


class UciScore(NamedTuple):
    """A score is from the mover's side, in centipawns or else in moves to mate."""

    centipawns: int | None = None
    mate: int | None = None


class ScoredPv(NamedTuple):
    centipawns: int  # from the mover's side
    moves: str


class SearchResult(NamedTuple):
    move: str  # as the engine wrote it: the caller checks that it is legal
    ponder: str | None
    seconds: float  # by our clock, never the engine's
    score: UciScore | None
    depth: int
    nodes: int
    output: str

    @staticmethod
    def parse(output: str, seconds: float) -> "SearchResult":
        """Read output that ends with `bestmove`, backwards as far as the main line's last score."""
        *lines, last_line = output.rstrip().split("\n")
        score = depth = nodes = None
        for line in reversed(lines):
            line = line.partition(" string")[0]
            if LATER_LINE.search(line) or "info" not in (words := line.split()):
                continue
            nodes = nodes or _number_after("nodes", words)
            score = score or _score(words)
            if score and (depth := _number_after("depth", words)) is not None:
                break
        words = last_line.split()
        move = words[1] if len(words) > 1 else ""
        ponder = words[3] if len(words) > 3 and words[2] == "ponder" else None
        return SearchResult(
            move, ponder, seconds, score, max(depth or 0, 0), max(nodes or 0, 0), output
        )

    def lines(self) -> list[ScoredPv]:
        """Return the last report of each MultiPV line, unless it is a bound or a mate."""
        by_rank = {found[0]: found for found in RANKED_LINE.findall(self.output)}
        return [
            ScoredPv(int(score), moves.strip())
            for _, unit, score, bound, moves in by_rank.values()
            if unit == "cp" and not bound
        ]


def _score(words: list[str]) -> UciScore | None:
    if (centipawns := _number_after("cp", words)) is not None:
        return UciScore(centipawns)
    mate = _number_after("mate", words)
    return None if mate is None else UciScore(mate=mate)


def _number_after(key: str, words: list[str]) -> int | None:
    if key not in words:
        return None
    try:
        return int(words[words.index(key) + 1][:LONGEST_NUMBER])
    except (ValueError, IndexError):
        return None
