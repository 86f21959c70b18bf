"""Elo and its uncertainty, from counts of outcomes.

Counts run from the worst outcome to the best: five for pairs of games (LL, LD, DD or WL, WD, WW),
or three for single games (L, D, W).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

Counts = Sequence[int]

Z_95 = NormalDist().inv_cdf(0.975)
NELO_SCALE = 800 / math.log(10)


@dataclass(frozen=True)
class Estimate:
    """A difference in strength. None is undefined, and errors are half the 95% interval."""

    elo: float | None = None
    elo_error: float | None = None
    nelo: float | None = None
    nelo_error: float | None = None
    los: float | None = None  # the likelihood of superiority, from 0 to 1


def estimate(counts: Counts) -> Estimate:
    total = sum(counts)
    if not total:
        return Estimate()
    mean, variance = moments(counts)
    if not variance:
        return Estimate(elo_of(mean))
    standard_error = math.sqrt(variance / total)
    low, high = elo_of(mean - Z_95 * standard_error), elo_of(mean + Z_95 * standard_error)
    games = games_per_outcome(counts)
    return Estimate(
        elo=elo_of(mean),
        elo_error=None if low is None or high is None else (high - low) / 2,
        nelo=NELO_SCALE * (mean - 0.5) / math.sqrt(games * variance),
        nelo_error=Z_95 * NELO_SCALE / math.sqrt(games * total),
        los=NormalDist().cdf((mean - 0.5) / standard_error),
    )


def elo_of(score: float) -> float | None:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def outcome_scores(counts: Sequence[float]) -> list[float]:
    return [index / (len(counts) - 1) for index in range(len(counts))]


def games_per_outcome(counts: Sequence[float]) -> int:
    return len(counts) // 2


def moments(weights: Sequence[float]) -> tuple[float, float]:
    """Return the score's mean and variance, given counts or probabilities of the outcomes."""
    outcomes = list(zip(weights, outcome_scores(weights), strict=True))
    total = sum(weights)
    mean = sum(weight * score for weight, score in outcomes) / total
    return mean, sum(weight * (score - mean) ** 2 for weight, score in outcomes) / total
