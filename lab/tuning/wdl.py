"""Fits the model behind UCI_ShowWDL to scores and the results that followed them."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from core.errors import InputError
from eval.wdl import FULL_MATERIAL, WdlModel
from lab.data.compiled.packing import DRAW, NO_RESULT
from lab.data.material import total_material
from lab.data.position_file import Positions
from lab.tuning.linear import Floats

LARGEST_SCORE = 1000  # beyond it, the model is certain and one upset would outweigh all else
FIRST_GUESS = (200, 200, 100, 100)
LOWEST, HIGHEST = 1, 5000
SMALLEST_CHANCE = 1e-9
BAND_EDGES = (0, 25, 50, 100, 150, 200, 300, 500, LARGEST_SCORE + 1)


class Band(NamedTuple):
    """Positions of like scores. The shares are the leader's wins, draws and losses."""

    low: int
    high: int
    positions: int
    observed: list[float]
    predicted: list[float]


class Observations:
    """The distinct combinations of score, material and result, with their counts."""

    def __init__(self, positions: Positions) -> None:
        is_scored = abs(positions["score"].astype(np.int32)) <= LARGEST_SCORE
        usable = positions[is_scored & (positions["result"] != NO_RESULT)]
        if not len(usable):
            raise InputError("no position has both a score and a result")
        # The model is symmetric, so each position is seen from the side that leads.
        results = np.where(usable["score"] < 0, 2 - usable["result"], usable["result"])
        if np.all(results == DRAW) or np.all(results != DRAW):
            raise InputError("the data must have both drawn and decided games")
        columns = abs(usable["score"]), total_material(usable).clip(0, FULL_MATERIAL), results
        shape = LARGEST_SCORE + 1, FULL_MATERIAL + 1, 3
        tally = np.bincount(np.ravel_multi_index(columns, shape))
        seen = np.flatnonzero(tally)
        self.scores, self.materials, self.results = np.unravel_index(seen, shape)
        self.counts = tally[seen]

    def fit(self) -> WdlModel:
        """Fit the model by maximum likelihood, in whole centipawns."""

        def loss(logs: Floats) -> float:
            return self.log_loss(_model(np.exp(logs)))

        guess = [math.log(value) for value in FIRST_GUESS]
        bounds = [(math.log(LOWEST), math.log(HIGHEST))] * len(guess)
        found = minimize(loss, guess, method="L-BFGS-B", bounds=bounds)
        return _model(np.exp(found.x).round())

    def log_loss(self, model: WdlModel) -> float:
        chances = np.choose(self.results, self._chances(model)).clip(SMALLEST_CHANCE)
        return float(np.average(-np.log(chances), weights=self.counts))

    def bands(self, model: WdlModel) -> Iterator[Band]:
        observed = np.equal.outer(range(3), self.results)
        predicted = self._chances(model)
        for low, end in itertools.pairwise(BAND_EDGES):
            counts = self.counts * ((low <= self.scores) & (self.scores < end))
            if total := int(counts.sum()):
                shares = ((each @ counts / total).tolist()[::-1] for each in (observed, predicted))
                yield Band(low, end - 1, total, *shares)

    def _chances(self, model: WdlModel) -> Floats:
        """Return the chances of a loss, a draw and a win, as `WdlModel` does for one score."""
        midpoint, spread = (
            np.interp(self.materials, (0, FULL_MATERIAL), ends)
            for ends in (model.midpoint, model.spread)
        )
        loss, win = (expit((sign * self.scores - midpoint) / spread) for sign in (-1, 1))
        return np.array([loss, 1 - loss - win, win])


def _model(values: Floats) -> WdlModel:
    bare_midpoint, full_midpoint, bare_spread, full_spread = values.tolist()
    return WdlModel((bare_midpoint, full_midpoint), (bare_spread, full_spread))
