"""Where players lose their winning chances: in all, by phase and by colour."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import chess

from lab.analysis.results import AnalysedGame, AnalysedMove, Analysis, Judgement, Phase

MOST_PLAYERS_SHOWN = 4

Sides = list[tuple[AnalysedGame, chess.Color]]


@dataclass(frozen=True)
class Losses:
    moves: int
    loss_per_move: float  # in percentage points of winning chances
    inaccuracies: int
    mistakes: int
    blunders: int
    missed_mates: int


@dataclass(frozen=True)
class PlayerLosses:
    """A phase or colour in which the player made no move is left out."""

    name: str
    games: int
    accuracy: float  # the mean of the games
    total: Losses
    by_phase: dict[str, Losses]
    by_colour: dict[str, Losses]


def losses_in(moves: Sequence[AnalysedMove]) -> Losses:
    counts = Counter(move.judgement for move in moves)
    return Losses(
        moves=len(moves),
        loss_per_move=round(sum(move.loss for move in moves) / max(len(moves), 1), 2),
        inaccuracies=counts[Judgement.INACCURACY],
        mistakes=counts[Judgement.MISTAKE],
        blunders=counts[Judgement.BLUNDER],
        missed_mates=sum(move.missed_mate is not None for move in moves),
    )


def players_of(games: Sequence[AnalysedGame]) -> list[PlayerLosses]:
    """List the players, those with the most games first. Case does not tell names apart."""
    sides: defaultdict[str, Sides] = defaultdict(list)
    for game in games:
        for colour in chess.COLORS:
            if game.accuracy[colour] is not None:
                sides[game.source.player(colour).casefold()].append((game, colour))
    return sorted(map(_player, sides.values()), key=lambda player: -player.games)


def main_players(analysis: Analysis) -> list[PlayerLosses]:
    """Pick whom a collection is about: the player asked for, or those with the most games."""
    players = players_of(analysis.games)
    if analysis.player:
        return [it for it in players if it.name.casefold() == analysis.player.casefold()]
    regulars = [it for it in players if it.games > 1 and 2 * it.games > players[0].games]
    return regulars[:MOST_PLAYERS_SHOWN]


def _player(sides: Sides) -> PlayerLosses:
    moves = [move for game, colour in sides for move in game.moves_of(colour)]
    by_phase = {str(phase): [it for it in moves if it.phase == phase] for phase in Phase}
    by_colour = {
        chess.COLOR_NAMES[colour]: [it for it in moves if it.colour == colour]
        for colour in chess.COLORS
    }
    return PlayerLosses(
        name=sides[0][0].source.player(sides[0][1]),
        games=len({game.source.number for game, _ in sides}),
        accuracy=round(statistics.fmean(game.accuracy[colour] or 0 for game, colour in sides), 1),
        total=losses_in(moves),
        by_phase={phase: losses_in(own) for phase, own in by_phase.items() if own},
        by_colour={colour: losses_in(own) for colour, own in by_colour.items() if own},
    )
