"""The training loop: stochastic gradient descent, with each batch shared among the cores."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from scipy.special import expit

from lab.training.compiled.passes import AdamSettings, adam_step, collect
from lab.training.compiled.tiles import TILE
from lab.training.examples import MOST_GROUPS, Batch, Examples, Numbers
from lab.training.learner import Learner, floats_in, tiles_in
from lab.training.state import Measurement, State
from lab.training.weights import WEIGHT_LIMIT, Floats

BETA_1, BETA_2, EPSILON_FOR_A_POSITION = 0.9, 0.999, 1e-8  # Adam's usual constants
WARM_UP_SHARE = 0.02  # of the steps; after them the rate falls evenly to nothing
MEASUREMENTS = 40  # in a run, at least
MOST_POSITIONS_UNMEASURED = 20_000_000
POSITIONS_FETCHED_AT_ONCE = 2**16  # in many small calls to numpy, threads would wait for the GIL


@dataclass(frozen=True)
class RateSchedule:
    epochs: int = 4
    batch: int = 8192
    rate: float = 0.01
    weight_decay: float = 0.01
    seed: int = 1


class AdamDescent:
    def __init__(
        self, state: State, examples: Examples, schedule: RateSchedule, pool: Executor, threads: int
    ) -> None:
        self._state, self._examples, self._schedule, self._pool = state, examples, schedule, pool
        self._learners = [Learner(state.weights) for _ in range(threads)]
        self._steps_in_epoch = math.ceil(len(examples) / schedule.batch)
        self._steps = self._steps_in_epoch * schedule.epochs

    @property
    def positions_learnt(self) -> int:
        epochs, steps = divmod(self._state.steps, self._steps_in_epoch)
        return epochs * len(self._examples) + steps * self._schedule.batch

    def run(self, validation: Examples) -> Iterator[Measurement | None]:
        """Yields after every step; a measurement, where one was taken."""
        state, batch = self._state, self._schedule.batch
        interval = max(1, min(self._steps // MEASUREMENTS, MOST_POSITIONS_UNMEASURED // batch))
        held_out, targets = validation.fetch(validation.in_order())
        loss, count = 0.0, 0
        for shares in self._shares():
            loss += self._step(shares)
            count += sum(len(share.positions) for share in shares)
            if state.steps % interval and state.steps < self._steps:
                yield None
                continue
            logits = self._learners[0].logits(held_out)
            state.course.append(
                Measurement(self.positions_learnt, loss / count, mean_loss(logits, targets))
            )
            loss, count = 0.0, 0
            yield state.course[-1]

    def _shares(self) -> Iterator[Sequence[Batch]]:
        """For each step, every thread's share of the batch."""
        size, threads = self._schedule.batch, len(self._learners)
        batches = self._batches()
        at_once = max(1, min(POSITIONS_FETCHED_AT_ONCE // size, MOST_GROUPS))
        while next_steps := [np.array_split(it, threads) for it in islice(batches, at_once)]:
            by_thread = self._pool.map(self._examples.fetch_each, zip(*next_steps, strict=True))
            yield from zip(*by_thread, strict=True)

    def _batches(self) -> Iterator[Numbers]:
        size = self._schedule.batch
        first_epoch, first = divmod(self._state.steps, self._steps_in_epoch)
        for epoch in range(first_epoch, self._schedule.epochs):
            numbers = self._examples.shuffled(self._schedule.seed, epoch)
            for start in range(first * size if epoch == first_epoch else 0, len(numbers), size):
                yield numbers[start : start + size].copy()
            del numbers  # before the next is made

    def _step(self, shares: Sequence[Batch]) -> float:
        loss = sum(self._pool.map(Learner.learn, self._learners, shares))
        self._state.steps += 1
        self._descend()
        return loss

    def _descend(self) -> None:
        state, schedule = self._state, self._schedule
        progress = state.steps / (self._steps + 1)
        rate = schedule.rate * min(progress / WARM_UP_SHARE, 1 - progress)
        unbiased = math.sqrt(1 - BETA_2**state.steps) / (1 - BETA_1**state.steps)
        settings = AdamSettings(
            rate=rate * unbiased,
            decay=1 - rate * schedule.weight_decay,
            mean_kept=BETA_1,
            square_kept=BETA_2,
            epsilon=EPSILON_FOR_A_POSITION * schedule.batch,
            limit=WEIGHT_LIMIT,
        )
        numbers = floats_in(np.array(settings, np.float32))
        gradient, *others = (tiles_in(learner.gradient) for learner in self._learners)
        weights, means, squares = map(tiles_in, (state.weights, state.means, state.squares))

        def descend(rows: tuple[int, int]) -> None:
            for other in others:
                collect(gradient, other, *rows)
            adam_step(weights, gradient, means, squares, numbers, *rows)

        cuts = np.linspace(0, len(state.weights) // TILE, len(self._learners) + 1, dtype=int)
        list(self._pool.map(descend, pairwise(cuts.tolist())))


def mean_loss(logits: Floats, targets: Floats) -> float:
    return float(np.mean(np.square(expit(logits) - targets), dtype=np.float64))
