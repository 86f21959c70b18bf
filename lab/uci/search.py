"""What an engine said about one search. The fields of an `info` line may come in any order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_NUMBER = 18
UCI_MOVES = re.compile(r"(?:[a-h][1-8][a-h][1-8][nbrq]?(?: |$))+", re.IGNORECASE)


class UciScore(NamedTuple):
    """A score is from the mover's side, in centipawns or else in moves to mate."""

    centipawns: int | None = None
    mate: int | None = None


class ScoredPv(NamedTuple):
    centipawns: int  # from the mover's side
    moves: str


class PvReport(NamedTuple):
    rank: int  # among the MultiPV lines, from 1
    score: UciScore
    depth: int
    moves: list[str]
    is_bound: bool = False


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
        """Read output that ends with `bestmove`.

        As in fastchess, the score is the main line's last exact one, and a bound only if there
        is no other: a search that ends in a fail low has not proved so bad a score.
        """
        score = depth = nodes = None
        is_exact = False
        for rank, words in _info_from_last(output):
            if rank > 1:
                continue
            nodes = nodes or _number_after("nodes", words)
            if not is_exact and (found := _score(words)) and not (score and _is_bound(words)):
                score, depth, is_exact = found, None, not _is_bound(words)
            if score and depth is None:
                depth = _number_after("depth", words)
            if is_exact and depth is not None:
                break
        words = output.rstrip().rpartition("\n")[2].split()
        move = words[1] if len(words) > 1 else ""
        ponder = words[3] if len(words) > 3 and words[2] == "ponder" else None
        return SearchResult(
            move, ponder, seconds, score, max(depth or 0, 0), max(nodes or 0, 0), output
        )

    def lines(self) -> list[ScoredPv]:
        """Return the last report of each MultiPV line, unless it is a bound or a mate."""
        by_rank: dict[int, ScoredPv | None] = {}
        for rank, words in _info_from_last(self.output):
            if rank not in by_rank and "pv" in words and (score := _score(words)):
                by_rank[rank], pv = None, _pv(words)
                if pv and score.centipawns is not None and not _is_bound(words):
                    by_rank[rank] = ScoredPv(score.centipawns, pv)
        return [line for _, line in sorted(by_rank.items()) if line]

    def pv_reports(self) -> Iterator[PvReport]:
        """Yield everything that was reported with a score and moves, the latest first."""
        for rank, words in _info_from_last(self.output):
            if (score := _score(words)) and (moves := _pv(words).lower().split()):
                depth = _number_after("depth", words) or 0
                yield PvReport(rank, score, depth, moves, _is_bound(words))


def _info_from_last(output: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each `info` line's MultiPV rank and its words, up to any free text."""
    for line in reversed(output.split("\n")):
        if "string" in (words := line.split()):
            del words[words.index("string") :]
        if "info" in words:
            yield _number_after("multipv", words) or 1, words


def _pv(words: list[str]) -> str:
    found = "pv" in words and UCI_MOVES.match(" ".join(words[words.index("pv") + 1 :]))
    return found[0].strip() if found else ""


def _is_bound(words: list[str]) -> bool:
    return "lowerbound" in words or "upperbound" in words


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
