"""Runs SPSA. As in fishtest no worker waits: each trial starts from the values of its moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import chess

from lab.jobs.workers import Workers
from lab.jobs.workspace import Workspace
from lab.match.openings import Openings
from lab.match.referee import Fixture, play_game
from lab.match.rules import Outcome, Rules
from lab.match.runner import ForfeitWarnings
from lab.progress import Progress
from lab.resuming import option_settings
from lab.spsa.folder import PARAMETER_SETTING, Iteration, SpsaFolder
from lab.spsa.schedule import Schedule, Trial
from lab.uci.spec import EngineSpec

VALUES_SHOWN = 3


class Contest(NamedTuple):
    trial: Trial
    fixtures: list[Fixture]  # the plus side has White in every other one, from the first


def play_contest(workspace: Workspace, contest: Contest) -> list[Outcome]:
    """The job that workers run."""
    return [play_game(workspace, fixture).outcome for fixture in contest.fixtures]


@dataclass(frozen=True)
class SpsaPlan:
    engine: EngineSpec
    schedule: Schedule
    pairs: int  # of games in an iteration
    openings: Openings
    rules: Rules

    def settings(self) -> dict[str, str]:
        """All that must stay the same when a run goes on. Saved folders hold these names."""
        schedule, openings = self.schedule, self.openings
        settings = {
            "engine": " ".join([self.engine.program, *self.engine.arguments]),
            "dir": self.engine.folder,
            **dict(sorted(option_settings(self.engine).items())),
            "limit": str(self.engine.limits),
            "--iterations": str(schedule.iterations),
            "--pairs": str(self.pairs),
            "--openings": f"{len(openings)} openings, checksum {openings.fingerprint}",
            "--seed": str(schedule.seed),
            **self.rules.settings(),
            **{PARAMETER_SETTING + each.name: each.line() for each in schedule.parameters},
        }
        return {name: value for name, value in settings.items() if value}

    def contest(self, values: Sequence[float], iteration: int) -> Contest:
        trial = self.schedule.trial(values, iteration)
        plus, minus = self._side("plus", trial.plus), self._side("minus", trial.minus)
        fixtures = []
        for pair in range((iteration - 1) * self.pairs, iteration * self.pairs):
            opening = self.openings.pick(pair)
            fixtures.append(Fixture(plus, minus, opening, self.rules))
            fixtures.append(Fixture(minus, plus, opening, self.rules))
        return Contest(trial, fixtures)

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
            played = workers.run(play_contest, self._contests(), lambda: progress.advance(0))
            for contest, outcomes in played:
                self._learn(contest.trial, outcomes)
                progress.advance(note=self._note())

    def _contests(self) -> Iterator[Contest]:
        for number in self.remaining:
            yield self._plan.contest(self._values, number)

    def _learn(self, trial: Trial, outcomes: Sequence[Outcome]) -> None:
        colors = chess.COLORS * self._plan.pairs  # the plus side's
        wins = sum(outcome.winner == color for outcome, color in zip(outcomes, colors, strict=True))
        draws = sum(outcome.winner is None for outcome in outcomes)
        losses = len(outcomes) - wins - draws
        self._values = self._schedule.updated(self._values, trial, wins - losses)
        self._folder.save(Iteration(trial.iteration, wins, draws, losses, self._values))
        for outcome in outcomes:
            self._forfeits.add(f"iteration {trial.iteration}", outcome)

    def _note(self) -> str:
        pairs = zip(self._schedule.parameters[:VALUES_SHOWN], self._values, strict=False)
        return ", ".join(f"{each.name} {each.option_value(value)}" for each, value in pairs)
