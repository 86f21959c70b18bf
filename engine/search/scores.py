"""Scores are centipawns for the side to move. The ends of the scale count plies to mate."""

from core.jit.functions import inline

Score = int

MAX_PLY = 128
MAX_DEPTH = 100

DRAW = 0
MATE = 32_000
SLOWEST_MATE = MATE - 1000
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
def is_mating(score: Score) -> bool:
    return score >= SLOWEST_MATE


@inline
def is_mated(score: Score) -> bool:
    return score <= -SLOWEST_MATE


@inline
def is_decisive(score: Score) -> bool:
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
    if not is_decisive(score):
        return None
    return (MATE - score + 1) // 2 if score > 0 else -((MATE + score) // 2)
