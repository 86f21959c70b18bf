"""From labels to what the tuner aims at: White's expected points, from 0 to 1."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit

from lab.data.compiled.packing import GAME_MARKS, NO_GAME, NO_RESULT, NO_SCORE
from lab.data.position_file import Positions
from lab.tuning.linear import Floats

USUAL_SCALE = 400 / math.log(10)
SCALE_BOUNDS = (20, 2000)
SCALE_SAMPLE = 500_000
LONGEST_RUN = 500


def fit_scale(scores: Floats, points: Floats) -> float:
    """Find the s for which 1 / (1 + exp(-score / s)) is nearest to the points."""
    stride = len(scores) // SCALE_SAMPLE + 1
    scores, points = scores[::stride], points[::stride]
    if not scores.any():
        return USUAL_SCALE

    def loss(log_scale: float) -> float:
        return float(np.mean((expit(scores / math.exp(log_scale)) - points) ** 2))

    low, high = map(math.log, SCALE_BOUNDS)
    return math.exp(minimize_scalar(loss, bounds=(low, high), method="bounded").x)


def is_at_bound(scale: float) -> bool:
    """Tell whether the fit has failed to find a scale, as it does when all games are drawn."""
    return any(math.isclose(scale, bound, rel_tol=0.01) for bound in SCALE_BOUNDS)


def has_results(positions: Positions) -> bool:
    return bool(np.any(positions["result"] != NO_RESULT))


def fit_label_scale(positions: Positions) -> float | None:
    """Fit what the labels' scores mean in points, if there are results beside them to tell."""
    both = (positions["score"] != NO_SCORE) & (positions["result"] != NO_RESULT)
    if not both.any():
        return None
    return fit_scale(positions["score"][both].astype(float), positions["result"][both] / 2)


def blended_targets(
    positions: Positions, label_scale: float | Floats, result_weight: float
) -> Floats:
    """Mix result and score into the target. A position with one label counts by that alone."""
    score, result = positions["score"], positions["result"]
    weight = np.select([score == NO_SCORE, result == NO_RESULT], [1, 0], result_weight)
    points: Floats = weight * result / 2 + (1 - weight) * expit(score / label_scale)
    return points


def held_out(positions: Positions, share: float, seed: int) -> NDArray[np.bool_]:
    """Choose the validation set. The positions of one game are too alike to be on both sides.

    Where games are not known, runs of neighbours stay together, as files are often in game order.
    """
    games = positions["game"].astype(np.int32)
    run_length = min(len(positions) // 100 + 1, LONGEST_RUN)
    runs = GAME_MARKS + 1 + np.arange(len(positions), dtype=np.int32) // run_length
    groups = np.where(games == NO_GAME, runs, games)
    if len(np.unique(groups)) < 2:
        groups = runs
    shuffled = np.random.default_rng(seed).permutation(np.unique(groups))
    count = min(max(round(share * len(shuffled)), 1), len(shuffled) - 1)
    return np.isin(groups, shuffled[:count])
