"""Minimises the loss with L-BFGS, until the positions that were held out stop gaining.

Some weights occur in every position and some in one of a thousand, and many nearly stand in for
each other. So the descent runs in coordinates in which the curvature is the same in all
directions, where it needs tens of steps and not thousands.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cholesky, solve_triangular
from scipy.optimize import minimize

from eval.terms import Term
from lab.tuning.linear import Floats, Weights
from lab.tuning.objective import Objective
from lab.tuning.regularisation import l2_matrix

PATIENCE = 5  # steps
LEAST_GAIN = 1e-4  # of the validation loss, within that many steps
TYPICAL_SLOPE = 0.1  # of the points by a weight, times the scale: 0.2 at half the phase
DAMPING = 1e-4  # outweighs the rounding errors of the curvature


class Step(NamedTuple):
    training_loss: float
    validation_loss: float


class Descent:
    """`best` always holds the best weights so far, so that an interrupted run has a result."""

    def __init__(
        self,
        training: Objective,
        validation: Objective,
        start: Weights,
        terms: Sequence[Term],
        l2_strength: float,
    ) -> None:
        """Only the terms move. A weight is held at its start as if by `l2_strength` positions."""
        self._training, self._validation = training, validation
        self._start = start
        self._columns = np.array([index for term in terms for index in term.indices])
        stiffness = l2_strength * (TYPICAL_SLOPE / training.scale) ** 2 / len(training)
        self._l2_penalty = stiffness * block_diag(*[l2_matrix(terms)] * len(start))
        self._training_loss = training.loss(start)
        self.steps = [Step(self._training_loss, validation.loss(start))]
        self.best, self.best_step = start, 0

    def run(self, most_steps: int, on_step: Callable[[Step], object]) -> None:
        curvature = self._training.curvature(self._start, self._columns)
        curvature += DAMPING * np.diag(curvature.diagonal()) + 2 * self._l2_penalty
        # In these units the loss starts at 1, and the optimiser's first step has a sensible length.
        self._unit = max(self._training_loss, 1e-12)
        self._root = cholesky(curvature / self._unit)

        def after_step(xk: Floats) -> None:
            self._record(self._weights_at(xk))
            on_step(self.steps[-1])
            if self._has_stalled():
                raise StopIteration

        minimize(
            self._penalised_loss,
            np.zeros(2 * len(self._columns)),
            method="L-BFGS-B",
            jac=True,
            callback=after_step,
            options={"maxiter": most_steps, "maxcor": 30, "gtol": 1e-8},
        )

    def _weights_at(self, point: Floats) -> Weights:
        weights = self._start.copy()
        weights[:, self._columns] += solve_triangular(self._root, point).reshape(2, -1)
        return weights

    def _penalised_loss(self, point: Floats) -> tuple[float, Floats]:
        weights = self._weights_at(point)
        self._training_loss, gradient = self._training.loss_and_gradient(weights)
        changes = (weights - self._start)[:, self._columns].ravel()
        pull = self._l2_penalty @ changes
        loss = self._training_loss + float(changes @ pull)
        gradient = gradient[:, self._columns].ravel() + 2 * pull
        return loss / self._unit, solve_triangular(self._root, gradient / self._unit, trans="T")

    def _record(self, weights: Weights) -> None:
        self.steps.append(Step(self._training_loss, self._validation.loss(weights)))
        if self.steps[-1].validation_loss < self.steps[self.best_step].validation_loss:
            self.best, self.best_step = weights, len(self.steps) - 1

    def _has_stalled(self) -> bool:
        earlier = [step.validation_loss for step in self.steps[:-PATIENCE]]
        best = self.steps[self.best_step].validation_loss
        return bool(earlier) and best > min(earlier) * (1 - LEAST_GAIN)
