"""The training loop: stochastic gradient descent, with the next positions read meanwhile."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.special import expit

from lab.training.compiled.adam import AdamSettings
from lab.training.examples import Batch, Examples, ShuffleBuffer, even_sample
from lab.training.learner import Learner, SortedBatch
from lab.training.state import Measurement, State
from lab.training.weights import OWN_WEIGHT_LIMIT, WEIGHT_LIMIT, Floats

T = TypeVar("T")

BETA_1, BETA_2, EPSILON_FOR_A_POSITION = 0.9, 0.999, 1e-8  # Adam's usual constants
WARM_UP_SHARE = 0.02  # of the steps; after them the rate falls evenly to nothing
OWN_RATE_SHARE = 0.3  # a bucket's own weights see fewer positions than the shared, and overfit
MEASUREMENTS = 40  # in a run, at least
MOST_POSITIONS_UNMEASURED = 50_000_000
POSITIONS_BETWEEN_REORDERINGS, REORDERING_SAMPLE = 20_000_000, 2000


@dataclass(frozen=True)
class Hyperparameters:
    epochs: int = 4
    batch: int = 8192
    rate: float = 0.01
    weight_decay: float = 0.01
    seed: int = 1


class AdamDescent:
    def __init__(
        self, state: State, examples: Examples, settings: Hyperparameters, learner: Learner
    ) -> None:
        self._state, self._examples, self._settings = state, examples, settings
        self._learner = learner
        self._steps_in_epoch = math.ceil(len(examples) / settings.batch)
        self._steps = self._steps_in_epoch * settings.epochs

    @property
    def positions_learnt(self) -> int:
        epochs, steps = divmod(self._state.steps, self._steps_in_epoch)
        return epochs * len(self._examples) + steps * self._settings.batch

    def run(self, validation: Batch) -> Iterator[Measurement | None]:
        """Yield after every step: a measurement, where one was taken."""
        state, size = self._state, self._settings.batch
        interval = max(1, min(self._steps // MEASUREMENTS, MOST_POSITIONS_UNMEASURED // size))
        sample = even_sample(validation.positions, REORDERING_SAMPLE)
        loss, count = 0.0, 0
        for batch, targets in read_ahead(self._batches(state.steps)):
            loss += self._step(batch, targets)
            count += len(targets)
            if state.steps * size % POSITIONS_BETWEEN_REORDERINGS < size:
                self._learner.reorder_neurons(sample)
            if state.steps % interval and state.steps < self._steps:
                yield None
                continue
            held_out_loss = mean_loss(
                self._learner.logits(validation.positions), validation.targets
            )
            state.history.append(Measurement(self.positions_learnt, loss / count, held_out_loss))
            loss, count = 0.0, 0
            yield state.history[-1]

    def _batches(self, first_step: int) -> Iterator[tuple[SortedBatch, Floats]]:
        for buffer in read_ahead(self._buffers(first_step)):
            for positions, targets in buffer.batches(self._settings.batch):
                yield SortedBatch(self._state.shape, positions), targets

    def _buffers(self, first_step: int) -> Iterator[ShuffleBuffer]:
        settings, (first_epoch, first) = self._settings, divmod(first_step, self._steps_in_epoch)
        for epoch in range(first_epoch, settings.epochs):
            yield from self._examples.shuffled(settings.seed, epoch, settings.batch, first)
            first = 0

    def _step(self, batch: SortedBatch, targets: Floats) -> float:
        state, settings = self._state, self._settings
        state.steps += 1
        progress = state.steps / (self._steps + 1)
        rate = settings.rate * min(progress / WARM_UP_SHARE, 1 - progress)
        unbiased = math.sqrt(1 - BETA_2**state.steps) / (1 - BETA_1**state.steps)
        shared = AdamSettings(
            rate=rate * unbiased,
            decay=1 - rate * settings.weight_decay,
            mean_kept=BETA_1,
            square_kept=BETA_2,
            epsilon=EPSILON_FOR_A_POSITION * settings.batch,
            limit=WEIGHT_LIMIT,
        )
        own = shared._replace(rate=OWN_RATE_SHARE * shared.rate, limit=OWN_WEIGHT_LIMIT)
        return self._learner.learn(batch, targets, shared, own)


def read_ahead(items: Iterator[T]) -> Iterator[T]:
    """Have another thread make each item while the one before it is in use."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = reader.submit(next, items, None)
            yield item


def mean_loss(logits: Floats, targets: Floats) -> float:
    return float(np.mean(np.square(expit(logits) - targets), dtype=np.float64))
