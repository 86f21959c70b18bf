"""The chances of a win, a draw and a loss that a score stands for."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import chess

FULL_MATERIAL = 78


class Wdl(NamedTuple):
    """The chances of the side to move, in thousandths."""

    wins: int
    draws: int
    losses: int


CERTAIN_WIN, CERTAIN_DRAW, CERTAIN_LOSS = Wdl(1000, 0, 0), Wdl(0, 1000, 0), Wdl(0, 0, 1000)


@dataclass(frozen=True)
class WdlModel:
    """A win's chance is a logistic curve in the score, and a loss's is its mirror image.

    Each coefficient is given for a bare board and for a full one, and is linear in between.
    """

    midpoint: tuple[float, float]  # the score that wins half the time
    spread: tuple[float, float]  # the gain in score that multiplies the odds by e

    def chances(self, centipawns: int, material: int) -> Wdl:
        wins = round(1000 * self.win_chance(centipawns, material))
        losses = round(1000 * self.win_chance(-centipawns, material))
        return Wdl(wins, 1000 - wins - losses, losses)

    def win_chance(self, centipawns: int, material: int) -> float:
        midpoint, spread = (
            bare + (full - bare) * material / FULL_MATERIAL
            for bare, full in (self.midpoint, self.spread)
        )
        return (1 + math.tanh((centipawns - midpoint) / spread / 2)) / 2


def material_on(board: chess.Board) -> int:
    """Return both sides' material in pawns, up to that of a full board."""
    groups = board.pawns, board.knights | board.bishops, board.rooks, board.queens
    total = sum(
        value * group.bit_count() for value, group in zip((1, 3, 5, 9), groups, strict=True)
    )
    return min(total, FULL_MATERIAL)
