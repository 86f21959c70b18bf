"""What an engine said about one search."""

from typing import NamedTuple

LONGEST_NUMBER = 18


class Score(NamedTuple):
    """From the mover's side. One of the two is set; `mate` counts moves, as in UCI."""

    centipawns: int | None = None
    mate: int | None = None


class Search(NamedTuple):
    move: str  # as the engine wrote it: the caller checks that it is legal
    ponder: str | None
    seconds: float  # by our clock, never the engine's
    score: Score | None
    depth: int
    nodes: int

    @staticmethod
    def parse(output: str, seconds: float) -> "Search":
        """Read output that ends with `bestmove`, backwards as far as the main line's last score."""
        *lines, last_line = output.rstrip().split("\n")
        score = depth = nodes = None
        for line in reversed(lines):
            words = line.partition(" string")[0].split()
            if "info" not in words or (_number_after("multipv", words) or 1) > 1:
                continue
            nodes = nodes or _number_after("nodes", words)
            score = score or _score(words)
            if score and (depth := _number_after("depth", words)) is not None:
                break
        words = last_line.split()
        move = words[1] if len(words) > 1 else ""
        ponder = words[3] if len(words) > 3 and words[2] == "ponder" else None
        return Search(move, ponder, seconds, score, max(depth or 0, 0), max(nodes or 0, 0))


def _score(words: list[str]) -> Score | None:
    if (centipawns := _number_after("cp", words)) is not None:
        return Score(centipawns)
    mate = _number_after("mate", words)
    return None if mate is None else Score(mate=mate)


def _number_after(key: str, words: list[str]) -> int | None:
    if key not in words:
        return None
    try:
        return int(words[words.index(key) + 1][:LONGEST_NUMBER])
    except (ValueError, IndexError):
        return None
