"""How often the SPRT errs on simulated pairs whose true Elo lies on one of its bounds.

Usage: python -m benchmarks.sprt_error_rates [TESTS FOR EACH CASE]
"""

import math
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from lab.stats.elo import NELO_SCALE, Z_95, score_of
from lab.stats.sprt import Hypothesis, Model, Sprt

Floats = NDArray[np.float64]

SCORES = np.linspace(0, 1, 5)
EQUAL_ENGINES = np.array([0.05, 0.24, 0.42, 0.24, 0.05])
PAIRS_AT_A_TIME = 4096
NEAR_A_BOUND = 0.05


def score_at(elo: float, model: Model, variance: Floats) -> Floats | float:
    if model is Model.LOGISTIC:
        return score_of(elo)
    return 0.5 + elo / NELO_SCALE * np.sqrt(2 * variance)


def chances_at(elo: float, model: Model) -> Floats:
    """Return the chances of the five outcomes, tilted until the first engine is `elo` ahead."""

    def tilted(tilt: float) -> Floats:
        weights = EQUAL_ENGINES * np.exp(tilt * SCORES)
        return np.asarray(weights / weights.sum())

    def surplus(tilt: float) -> float:
        mean = tilted(tilt) @ SCORES
        return float(mean - score_at(elo, model, tilted(tilt) @ (SCORES - mean) ** 2))

    return tilted(brentq(surplus, -5, 5))


def run_test(sprt: Sprt, chances: Floats, generator: np.random.Generator) -> tuple[Hypothesis, int]:
    """The real LLR is slow, so a normal approximation picks the moments worth asking it."""
    counts = np.zeros((1, 5), dtype=int)
    while True:
        counts = counts[-1] + generator.multinomial(1, chances, PAIRS_AT_A_TIME).cumsum(axis=0)
        pairs = counts.sum(axis=1)
        mean = counts @ SCORES / pairs
        variance = np.maximum(counts @ SCORES**2 / pairs - mean**2, 1e-9)
        low, high = (score_at(elo, sprt.model, variance) for elo in (sprt.elo0, sprt.elo1))
        rough = pairs * (high - low) * (2 * mean - low - high) / (2 * variance)
        near = (rough < sprt.lower + NEAR_A_BOUND) | (rough > sprt.upper - NEAR_A_BOUND)
        for moment in counts[near].tolist():
            if accepted := sprt.accepted(sprt.llr(moment)):
                return accepted, 2 * sum(moment)


def main() -> None:
    tests = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    generator = np.random.default_rng(1)
    for sprt in (Sprt(0, 5), Sprt(0, 5, Model.LOGISTIC)):
        for truth, elo in (("H0", sprt.elo0), ("H1", sprt.elo1)):
            chances = chances_at(elo, sprt.model)
            runs = [run_test(sprt, chances, generator) for _ in range(tests)]
            wrong = sum(accepted != truth for accepted, _ in runs) / tests
            error = Z_95 * math.sqrt(wrong * (1 - wrong) / tests)
            games = sum(length for _, length in runs) / tests
            print(
                f"{sprt}, {truth} true: {wrong:.1%} ± {error:.1%} wrong, {games:,.0f} games a test"
            )


if __name__ == "__main__":
    main()
