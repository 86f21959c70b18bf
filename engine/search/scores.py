"""Scores are centipawns for the side to move. The ends of the scale count plies to mate.

Just inside them is a band that counts plies to a position which the tablebases call won.
"""

from core.jit.functions import inline

Score = int

MAX_PLY = 128
MAX_DEPTH = 100

DRAW = 0
KNOWN_WIN = 1000  # an evaluation from which only the way to the mate is in question
MATE = 32_000
SLOWEST_MATE = MATE - 1000
TABLEBASE_WIN = SLOWEST_MATE - 1000
SLOWEST_WIN = TABLEBASE_WIN - 1000
INFINITE = MATE + 1
NO_SCORE = MATE + 2

# What a score says of the true value. An exact score is both bounds at once.
NO_BOUND, UPPER_BOUND, LOWER_BOUND, EXACT = range(4)


@inline
def mate_at(ply: int) -> Score:
    return MATE - ply


@inline
def mated_at(ply: int) -> Score:
    return ply - MATE


@inline
def tablebase_win_at(ply: int) -> Score:
    return TABLEBASE_WIN - ply


@inline
def is_win(score: Score) -> bool:
    """Tell whether the score is a proven win: a mate, or a win by the tablebases."""
    return score >= SLOWEST_WIN


@inline
def is_loss(score: Score) -> bool:
    return score <= -SLOWEST_WIN


@inline
def is_decisive(score: Score) -> bool:
    return abs(score) >= SLOWEST_WIN


@inline
def is_mate(score: Score) -> bool:
    """Tell whether the score is a mate, for either side."""
    return abs(score) >= SLOWEST_MATE


@inline
def bound_of(score: Score, alpha: Score, beta: Score) -> int:
    """Return what a search with this window has proved by returning this score."""
    if score >= beta:
        return LOWER_BOUND
    return EXACT if score > alpha else UPPER_BOUND


def moves_to_mate(score: Score) -> int | None:
    """Return the full moves to mate, negative for the side that is mated, or None if no mate."""
    if not is_mate(score):
        return None
    return (MATE - score + 1) // 2 if score > 0 else -((MATE + score) // 2)
