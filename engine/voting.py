"""Thread voting: which thread's line is played."""

from collections import Counter
from collections.abc import Sequence

from core.moves import Move
from engine.deepening import Variation
from engine.search.scores import EXACT, UPPER_BOUND, is_decisive

LEAST_WEIGHT = 10  # in centipawns, so that the thread with the lowest score has a vote too


def revised_vote(vote: Variation | None, news: Variation) -> Variation | None:
    """Return what a thread votes for, once its search has yielded another line.

    It has no vote while it has a new move without an exact score.
    """
    if news.bound == EXACT:
        return news
    if vote is None or vote.moves[0] != news.moves[0]:
        return None
    if news.bound == UPPER_BOUND and news.score < vote.score:  # the old score is refuted
        return vote._replace(score=news.score, bound=UPPER_BOUND)
    return vote


def best_thread_line(lines: Sequence[Variation]) -> Variation:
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
