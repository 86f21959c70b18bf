"""Texel's loss: the mean squared difference between the points expected and the points aimed at."""

from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from lab.tuning.linear import CoefficientBlock, Floats, Weights

CURVATURE_BLOCKS = 20


@dataclass(frozen=True)
class Objective:
    blocks: list[CoefficientBlock]
    targets: list[Floats]  # for each block
    scale: float  # of the sigmoid, in centipawns
    threads: Executor

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def loss(self, weights: Weights) -> float:
        def of_block(block: CoefficientBlock, targets: Floats) -> float:
            points = expit(block.linearise(weights).scores / self.scale)
            return float(np.sum((points - targets) ** 2))

        return sum(self.threads.map(of_block, self.blocks, self.targets)) / len(self)

    def loss_and_gradient(self, weights: Weights) -> tuple[float, Weights]:
        def of_block(block: CoefficientBlock, targets: Floats) -> tuple[float, Weights]:
            model = block.linearise(weights)
            points = expit(model.scores / self.scale)
            errors = points - targets
            return float(np.sum(errors**2)), model.gradient(2 * errors * self._slope(points))

        losses, gradients = zip(*self.threads.map(of_block, self.blocks, self.targets), strict=True)
        return sum(losses) / len(self), np.sum(gradients, axis=0) / len(self)

    def curvature(self, weights: Weights, columns: NDArray[np.intp]) -> Floats:
        """Estimate the second derivatives by the Gauss-Newton method, from a sample of blocks."""
        sample = self.blocks[:: len(self.blocks) // CURVATURE_BLOCKS + 1]
        total = np.zeros((2 * len(columns), 2 * len(columns)))
        for block in sample:
            model = block.linearise(weights)
            jacobian = model.jacobian(self._slope(expit(model.scores / self.scale)), columns)
            total += jacobian.T @ jacobian
        return 2 * total / sum(map(len, sample))

    def _slope(self, points: Floats) -> Floats:
        return points * (1 - points) / self.scale
