"""The evaluation of many positions as a function of its weights.

The evaluation that plays records what it counts, once. From then on a score is a sparse product.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from eval.evaluator import FULL_SCALE, OPENING_PHASE
from eval.parameter_file import Parameters
from eval.scorer import Scorer
from eval.terms import WEIGHT_COUNT
from lab.data.compiled.coefficients import MOST_ROWS, Rows, collect_rows
from lab.data.position_file import Positions, in_batches, records_of

Floats = NDArray[np.float64]
Weights = Floats  # two rows, middlegame and endgame


@dataclass(frozen=True)
class CoefficientBlock:
    """The coefficients of a few thousand positions, in a third of the memory that scipy takes."""

    starts: NDArray[np.int32]
    columns: NDArray[np.uint16]
    counts: NDArray[np.signedinteger[Any]]
    phases: NDArray[np.uint8]
    scales: NDArray[np.uint8]  # for each position, if White is ahead and if Black is

    def __len__(self) -> int:
        return len(self.phases)

    def linearise(self, weights: Weights) -> "Linearised":
        parts = self.counts.astype(np.float32), self.columns.astype(np.int32), self.starts
        matrix = csr_array(parts, shape=(len(self), WEIGHT_COUNT))
        opening = self.phases / OPENING_PHASE
        shares = np.array([opening, 1 - opening])
        blend = (shares * [matrix @ row for row in weights.astype(np.float32)]).sum(axis=0)
        scale = np.where(blend > 0, self.scales[:, 0], self.scales[:, 1]) / FULL_SCALE
        return Linearised(blend * scale, matrix, shares * scale)


@dataclass(frozen=True)
class Linearised:
    scores: Floats  # for White
    matrix: Any
    shares: Floats  # of the middlegame's sum and of the endgame's in each score

    def gradient(self, slopes: Floats) -> Weights:
        """Return the gradient, by the weights, of a function whose slope by each score is given."""
        transposed = self.matrix.T
        by_phase = (self.shares * slopes).astype(np.float32)
        return np.array([transposed @ row for row in by_phase], np.float64)

    def jacobian(self, slopes: Floats, columns: NDArray[np.intp]) -> NDArray[np.float32]:
        """Return each position's gradient by the chosen middlegame and then endgame weights."""
        dense = self.matrix[:, columns].toarray()
        by_phase = (self.shares * slopes).astype(np.float32)
        return np.hstack([dense * row[:, None] for row in by_phase])


def collect_blocks(positions: Positions, parameters: Parameters) -> Iterator[CoefficientBlock]:
    """Count the terms of the parameters' groups, by position. The data kernel must be loaded."""
    evaluator, rows = Scorer(parameters).evaluator, Rows()
    for batch in in_batches(positions, MOST_ROWS):
        collect_rows(evaluator, records_of(batch), len(batch), rows)
        starts = _copy(rows.starts, len(batch) + 1)
        counts = _copy(rows.counts, starts[-1])
        narrow = counts.astype(np.int8)
        yield CoefficientBlock(
            starts,
            _copy(rows.weights, starts[-1]),
            narrow if np.array_equal(narrow, counts) else counts,
            _copy(rows.phases, len(batch)),
            _copy(rows.scales, len(batch)),
        )


def weight_array(parameters: Parameters) -> Weights:
    return np.array([parameters.middlegame, parameters.endgame], np.float64)


def _copy(array: object, length: int) -> NDArray[Any]:
    assert isinstance(array, ctypes.Array)
    return np.array(np.ctypeslib.as_array(array)[:length])
