"""One run of the tuner, from labelled positions to new parameters."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from core.errors import InputError
from eval.parameter_file import Parameters
from eval.terms import Term
from lab.data.material import has_hunted_king
from lab.data.position_file import Positions
from lab.progress import Progress, warn
from lab.tuning import targets
from lab.tuning.descent import Descent, Step
from lab.tuning.linear import CoefficientBlock, collect_blocks, weight_array
from lab.tuning.objective import Objective
from lab.tuning.selection import with_groups_of, with_weights

FEWEST_POSITIONS = 2


@dataclass(frozen=True)
class TuningSettings:
    result_weight: float = 0.25
    validation: float = 0.1
    l2_strength: float = 200
    scale: float | None = None  # None to fit it
    steps: int = 200
    seed: int = 1


@dataclass(frozen=True)
class TuningOutcome:
    start: Parameters
    tuned: Parameters
    terms: Sequence[Term]
    steps: Sequence[Step]
    best_step: int
    validation_loss: float  # of `tuned`, whose weights are whole numbers
    facts: dict[str, str]


class Tuning:
    def __init__(
        self,
        positions: Positions,
        start: Parameters,
        terms: Sequence[Term],
        settings: TuningSettings,
        threads: Executor,
    ) -> None:
        if "endings" in start.groups and all(term.group != "endings" for term in terms):
            # Their scores steer toward mate and predict nothing; fitting them would bend material.
            positions = positions[~has_hunted_king(positions)]
        if len(positions) < FEWEST_POSITIONS:
            raise InputError("there are too few positions to tune on")
        self._start, self._terms, self._settings = with_groups_of(terms, start), terms, settings
        is_held_out = targets.held_out(positions, settings.validation, settings.seed)
        training, validation = positions[~is_held_out], positions[is_held_out]
        with Progress("Counting the terms", len(positions)) as progress:
            training_blocks = self._blocks(training, progress)
            validation_blocks = self._blocks(validation, progress)

        # Without results, scores can only be taken for Taipan's own centipawns.
        self._scale = settings.scale or targets.USUAL_SCALE
        self._label_scale = targets.fit_label_scale(training) or self._scale
        weights = weight_array(self._start)
        if settings.scale is None and targets.has_results(training):
            scores = threads.map(lambda block: block.linearise(weights).scores, training_blocks)
            points = targets.blended_targets(training, self._label_scale, settings.result_weight)
            self._scale = targets.fit_scale(np.concatenate(list(scores)), points)
            if any(map(targets.is_at_bound, (self._scale, self._label_scale))):
                warn("scores and results hardly fit together; check the labels, and the start")

        self._training = self._objective(training, training_blocks, threads)
        self._validation = self._objective(validation, validation_blocks, threads)
        self._descent = Descent(
            self._training, self._validation, weights, terms, settings.l2_strength
        )

    def run(self) -> None:
        with Progress("Tuning steps") as progress:
            self._descent.run(
                self._settings.steps,
                lambda step: progress.advance(note=f"validation loss {step.validation_loss:.6f}"),
            )

    def outcome(self) -> TuningOutcome:
        """Report on the best weights so far."""
        descent, settings = self._descent, self._settings
        tuned = with_weights(self._start, descent.best, self._terms)
        facts = {
            "Positions": f"{len(self._training):,} tuned on, {len(self._validation):,} held out",
            "Weights": f"{2 * sum(len(term.indices) for term in self._terms):,}",
            "Sigmoid scale": f"{self._scale:.0f} centipawns",
            "Weight of results": f"{settings.result_weight:g}",
            "L2 regularisation": f"{settings.l2_strength:g} positions",
            "Steps": f"{len(descent.steps) - 1}, the best after {descent.best_step}",
        }
        loss = self._validation.loss(weight_array(tuned))
        return TuningOutcome(
            self._start, tuned, self._terms, descent.steps, descent.best_step, loss, facts
        )

    def _blocks(self, positions: Positions, progress: Progress) -> list[CoefficientBlock]:
        blocks = []
        for block in collect_blocks(positions, self._start):
            blocks.append(block)
            progress.advance(len(block))
        return blocks

    def _objective(
        self, positions: Positions, blocks: list[CoefficientBlock], threads: Executor
    ) -> Objective:
        points = targets.blended_targets(positions, self._label_scale, self._settings.result_weight)
        ends = np.cumsum([len(block) for block in blocks])
        return Objective(blocks, np.split(points, ends[:-1]), self._scale, threads)
