"""Spreads the positions of games over the workers, and puts each game together again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import chess

from core.errors import InputError
from lab.analysis.judging import judge_game
from lab.analysis.results import AnalysedGame, BestLine, ReadGame
from lab.analysis.searching import Analyst, Stretch, search_stretch
from lab.jobs.workers import Workers
from lab.progress import Progress
from lab.stats.terminal import printable

STRETCH_LENGTH = 12  # positions; short enough for one game to keep several cores busy


def analyse_games(
    games: Sequence[ReadGame], analyst: Analyst, workers: Workers
) -> Iterator[tuple[ReadGame, AnalysedGame | str]]:
    """Yield each game as it is finished, with its analysis or with why the engine failed."""
    waiting = {game.number: game for game in games}
    found: defaultdict[int, dict[int, tuple[BestLine, ...]]] = defaultdict(dict)
    stretches = (it for game in games for it in _stretches(game, analyst) if it.game in waiting)
    with Progress("Positions", sum(len(game.moves) + 1 for game in games)) as progress:
        for stretch, lines in workers.run(search_stretch, stretches, lambda: progress.advance(0)):
            done = f"{len(games) - len(waiting)} of {len(games)} games" if games[1:] else ""
            progress.advance(len(stretch.plies), done)
            if not (game := waiting.get(stretch.game)):
                continue
            if isinstance(lines, str):
                yield waiting.pop(game.number), printable(lines)
                continue
            found[game.number].update(zip(stretch.plies, lines, strict=True))
            if len(found[game.number]) > len(game.moves):
                in_order = [lines for _, lines in sorted(found.pop(game.number).items())]
                yield waiting.pop(game.number), judge_game(game, in_order)


def analyse_position(
    board: chess.Board, analyst: Analyst, workers: Workers
) -> tuple[BestLine, ...]:
    """Return the best lines. Raises InputError if the engine fails."""
    stretch = Stretch(analyst, 0, board, (), range(1))
    with Progress("Searching") as progress:
        ((_, lines),) = workers.run(search_stretch, [stretch], lambda: progress.advance(0))
    if isinstance(lines, str):
        raise InputError(printable(lines))
    return lines[0]


def _stretches(game: ReadGame, analyst: Analyst) -> Iterator[Stretch]:
    plies = range(len(game.moves) + 1)
    for first in plies[::STRETCH_LENGTH]:
        part = plies[first : first + STRETCH_LENGTH]
        yield Stretch(analyst, game.number, game.start, game.moves, part)
