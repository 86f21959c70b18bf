"""Runs a match: hands out the games not yet played, and saves each as it ends."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from core.errors import InputError
from lab.files import replace_file
from lab.formats.endings import FORFEITS
from lab.formats.pgn import split_games
from lab.jobs.local import LocalWorkers
from lab.jobs.workers import Job, Workers
from lab.match.folder import MatchFolder
from lab.match.plan import MatchPlan
from lab.match.record import pgn_of
from lab.match.referee import GameSpec, PlayedGame, play_game
from lab.match.rules import Outcome
from lab.progress import Progress, warn
from lab.report.match import MatchReport
from lab.stats import terminal, wording
from lab.stats.summary import Summary, summarise
from lab.stats.tally import Tally, game_number
from lab.watch.feed import play_in_view

SECONDS_BETWEEN_UPDATES = 1.0


class ForfeitWarnings:
    """Only a run's first forfeits get a warning, since more would only bury the progress."""

    _left = 20

    def add(self, place: str, outcome: Outcome) -> None:
        if outcome.termination in FORFEITS and self._left:
            self._left -= 1
            warn(terminal.printable(f"{place}: {outcome.reason}"))


class Match:
    def __init__(self, plan: MatchPlan, folder: MatchFolder) -> None:
        self._plan, self._folder = plan, folder
        self._tally = Tally((first.name, second.name) for first, second in plan.pairings)
        self._begun: set[int] = set()  # the numbers of the games that are saved or being played
        self._next_update = 0.0
        self._forfeits = ForfeitWarnings()
        self._warned_of_repeats = False
        for game in folder.saved_games():
            number = game_number(game)
            names = frozenset((game.tags.get("white", ""), game.tags.get("black", "")))
            belongs = number and number not in self._begun and names in self._tally.pairings
            if not (belongs and self._tally.add(game)):
                place = f"{folder.journal_file}:{game.line}"
                raise InputError(f"{place}: this game is doubled, damaged or from another match")
            self._begun.add(number)

    @property
    def finished(self) -> bool:
        return next(self._numbers_to_play(), None) is None

    def play(self, workers: Workers) -> None:
        if self._plan.games:
            self._warn_of_repeats(self._plan.games // 2)
        job: Job[GameSpec, PlayedGame] = play_game
        if isinstance(workers, LocalWorkers):  # a cluster's games are out of a watcher's reach
            job = partial(play_in_view, self._folder.path)
        with Progress("Games", self._plan.total_games, len(self._begun)) as progress:
            # The games that end after an SPRT has decided can undo that; then it goes on.
            while not self.finished:
                games = workers.run(job, self._game_specs(), lambda: self._update(progress))
                for game_spec, game in games:
                    self._save(game_spec, game)
                    progress.done += 1
                    self._update(progress)

    def write_results(self) -> Summary:
        """Write the results from the journal, as Ctrl-C can fall between saving and counting."""
        tally = Tally((first.name, second.name) for first, second in self._plan.pairings)
        report = MatchReport(tally)
        for game in self._folder.saved_games():
            report.add(game)
        summary = summarise(tally, self._plan.sprt)
        replace_file(self._folder.result_file, summary.to_json())
        replace_file(self._folder.report_file, report.html(summary, self._plan.settings()))
        return summary

    def _game_specs(self) -> Iterator[GameSpec]:
        for number in self._numbers_to_play():
            self._begun.add(number)
            self._warn_of_repeats(self._plan.schedule.fixture(number).opening + 1)
            yield self._plan.game_spec(number)

    def _numbers_to_play(self) -> Iterator[int]:
        for number in self._plan.schedule.numbers(self._plan.games):
            if number not in self._begun:
                if self._decided():
                    break
                yield number
        partners = {number + 1 if number % 2 else number - 1 for number in self._begun}
        yield from sorted(partners - self._begun)

    def _decided(self) -> bool:
        if not (sprt := self._plan.sprt):
            return False
        (pairing,) = self._tally.pairings.values()
        return sprt.accepted(sprt.llr(pairing.pair_counts)) is not None

    def _save(self, game_spec: GameSpec, game: PlayedGame) -> None:
        pgn = pgn_of(game_spec, game)
        self._folder.save_game(pgn)
        self._tally.add(next(split_games(pgn.split("\n"))))
        title = f"game {game_spec.number}, {game_spec.white.name} against {game_spec.black.name}"
        for spec, log in zip((game_spec.white, game_spec.black), game.logs, strict=True):
            if log:
                place = self._plan.engines.index(spec) + 1
                self._folder.save_log(place, spec.name, f"# {title}\n{log}")
        self._forfeits.add(title, game.outcome)

    def _update(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_update:
            self._next_update = time.monotonic() + SECONDS_BETWEEN_UPDATES
            summary = summarise(self._tally, self._plan.sprt)
            with suppress(PermissionError):  # Windows cannot replace a file that is being read
                replace_file(self._folder.result_file, summary.to_json())
            progress.detail = terminal.render(wording.tables(summary)[0])
            progress.note = wording.progress_note(summary)
            progress.expected = _expected_games(summary)
        progress.advance(0)

    def _warn_of_repeats(self, pairs: int) -> None:
        count = len(self._plan.openings)
        if pairs > count and not self._warned_of_repeats:
            self._warned_of_repeats = True
            timed = any(spec.limits.timed for spec in self._plan.engines)
            warn(
                f"there are more pairs of games than openings ({count}), so games "
                f"{'may' if timed else 'will'} repeat and the intervals will be too narrow"
            )


def _expected_games(summary: Summary) -> int | None:
    """Guess after how many games the LLR meets a bound, or return None while it has no trend."""
    pairing, sprt = summary.pairings[0], summary.sprt
    if not sprt or pairing.llr is None:
        return None
    share = pairing.llr / (sprt.upper if pairing.llr > 0 else sprt.lower)
    return round(pairing.games / share) if share > 0.1 else None
