"""The games of a `datagen` run, in the batches that workers are given."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import chess

from lab.data.chance import one_of
from lab.data.game import CompiledGame
from lab.jobs.workspace import Workspace
from lab.match.openings import Opening

Spec = TypeVar("Spec")

RANDOM_PLIES = range(8, 13)
RANDOM_PLIES_AFTER_OPENING = range(2, 7)  # enough that a book's games do not repeat


class GameSeed(NamedTuple):
    """A game follows from this alone, whichever worker plays it."""

    seed: int
    number: int  # from 0
    opening: Opening | None = None

    def chance(self) -> random.Random:
        return random.Random(f"{self.seed} {self.number}")


@dataclass(frozen=True)
class GameBatch(Generic[Spec]):
    spec: Spec  # what a worker needs to set up the labeller
    games: tuple[GameSeed, ...]


@dataclass(frozen=True)
class Labelling(Generic[Spec]):
    """A labelling is a way to make positions. Its job gives the same bytes for the same batch."""

    job: Callable[[Workspace, GameBatch[Spec]], bytes]
    spec: Spec
    games_in_batch: int


def game_after(opening: Opening | None) -> CompiledGame:
    board = chess.Board(opening.fen, chess960=True) if opening else chess.Board()
    for move in opening.moves if opening else ():
        board.push_uci(move)
    return CompiledGame(board)


def random_opening(seed: GameSeed) -> CompiledGame:
    game, chance = game_after(seed.opening), seed.chance()
    for _ in range(one_of(chance, RANDOM_PLIES_AFTER_OPENING if seed.opening else RANDOM_PLIES)):
        if moves := sorted(game.legal_moves()):
            game.play(one_of(chance, moves))
    return game
