"""The sequential probability ratio test, in the generalised form that fishtest uses."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from core.errors import InputError
from lab.stats.elo import NELO_SCALE, Counts, games_per_outcome, moments, outcome_scores, score_of

Hypothesis = Literal["H0", "H1"]

IN_PLACE_OF_ZERO = 0.001
LARGEST_BOUND = 200  # beyond it the normalized fit is not sure to settle
MOST_ITERATIONS = 200
SETTLED = 1e-10


class Model(StrEnum):
    NORMALIZED = "normalized"
    LOGISTIC = "logistic"


@dataclass(frozen=True)
class Sprt:
    """H0 says that the difference is `elo0`, H1 that it is `elo1`."""

    elo0: float
    elo1: float
    model: Model = Model.NORMALIZED
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -LARGEST_BOUND <= self.elo0 < self.elo1 <= LARGEST_BOUND:
            raise InputError(
                f"--sprt needs ELO0 below ELO1, both from -{LARGEST_BOUND} to {LARGEST_BOUND}"
            )
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError("--alpha and --beta must be above 0 and below 0.5")

    @property
    def lower(self) -> float:
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return math.log((1 - self.beta) / self.alpha)

    @property
    def unit(self) -> str:
        return "nElo" if self.model is Model.NORMALIZED else "logistic Elo"

    def llr(self, counts: Counts) -> float | None:
        if not any(counts):
            return None
        weights = [count or IN_PLACE_OF_ZERO for count in counts]
        observed = [weight / sum(weights) for weight in weights]
        fit = _fit_normalized if self.model is Model.NORMALIZED else _fit_logistic
        under_h0, under_h1 = fit(observed, self.elo0), fit(observed, self.elo1)
        return sum(
            weight * math.log(p1 / p0)
            for weight, p0, p1 in zip(weights, under_h0, under_h1, strict=True)
        )

    def accepted(self, llr: float | None) -> Hypothesis | None:
        if llr is None or self.lower < llr < self.upper:
            return None
        return "H1" if llr > 0 else "H0"

    def __str__(self) -> str:
        return f"{self.elo0:g} against {self.elo1:g} {self.unit}"


def _fit_logistic(observed: list[float], elo: float) -> list[float]:
    return _likeliest(observed, [score - score_of(elo) for score in outcome_scores(observed)])


def _fit_normalized(observed: list[float], nelo: float) -> list[float]:
    """The constraint depends on the answer's own mean and spread, so repeat until it settles."""
    t = math.sqrt(games_per_outcome(observed)) * nelo / NELO_SCALE
    fitted = [1 / len(observed)] * len(observed)
    for _ in range(MOST_ITERATIONS):
        mean, variance = moments(fitted)
        sigma = math.sqrt(variance)
        constraint = [
            score - 0.5 - t * sigma / 2 * (1 + (score - mean) ** 2 / variance)
            for score in outcome_scores(observed)
        ]
        previous, fitted = fitted, _likeliest(observed, constraint)
        if math.dist(previous, fitted) < SETTLED:
            break
    return fitted


def _likeliest(observed: list[float], constraint: list[float]) -> list[float]:
    """Find the distribution that best explains the observations and averages `constraint` to 0."""
    from scipy.optimize import brentq  # slow to import, and needed only for an SPRT

    terms = list(zip(observed, constraint, strict=True))
    inside = 1 - 1e-15  # the ends themselves are poles
    root = brentq(
        lambda x: sum(q * f / (1 + x * f) for q, f in terms),
        -inside / max(constraint),
        -inside / min(constraint),
        xtol=1e-15,
        maxiter=500,
    )
    return [q / (1 + root * f) for q, f in terms]
