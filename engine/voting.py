"""Thread voting: which thread's line is played."""

from collections import Counter
from collections.abc import Sequence

from core.moves import Move
from engine.deepening import Variation
from engine.search.scores import is_decisive

LEAST_WEIGHT = 10  # in centipawns, so that the thread with the lowest score has a vote too


def elected(lines: Sequence[Variation]) -> Variation:
    """Each thread votes for its move, by its depth and its score. The earlier line wins a tie.

    A proven win or loss is no matter of opinion, and the nearest one is the truth.
    """
    proven = [line for line in lines if is_decisive(line.score)]
    if proven:
        return max(proven, key=lambda line: (abs(line.score), line.depth))
    lowest = min(line.score for line in lines)
    votes: Counter[Move] = Counter()
    for line in lines:
        votes[line.moves[0]] += (line.score - lowest + LEAST_WEIGHT) * line.depth
    return max(lines, key=lambda line: (votes[line.moves[0]], line.depth))
