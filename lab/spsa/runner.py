"""Runs SPSA. As in fishtest no worker waits: an iteration starts from the values of its moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess

from lab.jobs.workers import Workers
from lab.jobs.workspace import Workspace
from lab.match.openings import Openings
from lab.match.referee import GameSpec, play_game
from lab.match.rules import Outcome, Rules
from lab.match.runner import ForfeitWarnings
from lab.progress import Progress
from lab.resuming import option_settings
from lab.spsa.folder import PARAMETER_SETTING, Iteration, SpsaFolder
from lab.spsa.schedule import Perturbation, Schedule
from lab.uci.spec import EngineSpec

VALUES_SHOWN = 3


class IterationSpec(NamedTuple):
    perturbation: Perturbation
    games: list[GameSpec]  # the plus side has White in every other one, from the first


def play_iteration(workspace: Workspace, iteration_spec: IterationSpec) -> list[Outcome]:
    """Play the game pairs of one iteration with this worker's engines."""
    return [play_game(workspace, game_spec).outcome for game_spec in iteration_spec.games]


@dataclass(frozen=True)
class SpsaPlan:
    engine: EngineSpec
    schedule: Schedule
    pairs: int  # of games in an iteration
    openings: Openings
    rules: Rules

    def settings(self) -> dict[str, str]:
        """Return all that must stay the same when a run is resumed. Folders hold these names."""
        schedule = self.schedule
        settings = {
            "engine": " ".join([self.engine.program, *self.engine.arguments]),
            "dir": self.engine.folder,
            **dict(sorted(option_settings(self.engine).items())),
            "limit": str(self.engine.limits),
            "--iterations": str(schedule.iterations),
            "--pairs": str(self.pairs),
            "--openings": self.openings.setting,
            "--seed": str(schedule.seed),
            **self.rules.settings(),
            **{PARAMETER_SETTING + each.name: each.line() for each in schedule.parameters},
        }
        return {name: value for name, value in settings.items() if value}

    def iteration_spec(self, values: Sequence[float], iteration: int) -> IterationSpec:
        perturbation = self.schedule.perturbation(values, iteration)
        plus, minus = self._side("plus", perturbation.plus), self._side("minus", perturbation.minus)
        games = []
        for pair in range((iteration - 1) * self.pairs, iteration * self.pairs):
            opening = self.openings.pick(pair)
            games.append(GameSpec(plus, minus, opening, self.rules))
            games.append(GameSpec(minus, plus, opening, self.rules))
        return IterationSpec(perturbation, games)

    def _side(self, name: str, values: Sequence[float]) -> EngineSpec:
        pairs = zip(self.schedule.parameters, values, strict=True)
        options = {each.name: each.option_value(value) for each, value in pairs}
        return replace(self.engine, name=name, options=self.engine.options | options)


class Spsa:
    def __init__(self, plan: SpsaPlan, folder: SpsaFolder) -> None:
        done = list(folder.saved_iterations())
        self._plan, self._folder, self._schedule = plan, folder, plan.schedule
        self._values = (
            done[-1].values if done else [each.start for each in plan.schedule.parameters]
        )
        numbers = set(range(1, plan.schedule.iterations + 1))
        self.remaining = sorted(numbers - {iteration.number for iteration in done})
        self._forfeits = ForfeitWarnings()

    def play(self, workers: Workers) -> None:
        total = self._schedule.iterations
        with Progress("Iterations", total, total - len(self.remaining)) as progress:
            played = workers.run(
                play_iteration, self._iteration_specs(), lambda: progress.advance(0)
            )
            for iteration_spec, outcomes in played:
                self._learn(iteration_spec.perturbation, outcomes)
                progress.advance(note=self._note())

    def _iteration_specs(self) -> Iterator[IterationSpec]:
        for number in self.remaining:
            yield self._plan.iteration_spec(self._values, number)

    def _learn(self, perturbation: Perturbation, outcomes: Sequence[Outcome]) -> None:
        colors = chess.COLORS * self._plan.pairs  # the plus side's
        wins = sum(outcome.winner == color for outcome, color in zip(outcomes, colors, strict=True))
        draws = sum(outcome.winner is None for outcome in outcomes)
        losses = len(outcomes) - wins - draws
        self._values = self._schedule.updated(self._values, perturbation, wins - losses)
        self._folder.save(Iteration(perturbation.iteration, wins, draws, losses, self._values))
        for outcome in outcomes:
            self._forfeits.add(f"iteration {perturbation.iteration}", outcome)

    def _note(self) -> str:
        pairs = zip(self._schedule.parameters[:VALUES_SHOWN], self._values, strict=False)
        return ", ".join(f"{each.name} {each.option_value(value)}" for each, value in pairs)
