"""What an analysis finds. Every score is White's, and every percentage is from 0 to 100."""

from dataclasses import dataclass
from enum import StrEnum

import chess
from chess.engine import Score

from lab.formats.pgn import PgnGame


class Judgement(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def glyph(self) -> str:
        return {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}[self]


class Phase(StrEnum):
    OPENING = "opening"
    MIDDLEGAME = "middlegame"
    ENDGAME = "endgame"


@dataclass(frozen=True)
class BestLine:
    """An engine's principal variation. It has no moves if the game is over."""

    score: Score
    moves: tuple[chess.Move, ...] = ()
    san: tuple[str, ...] = ()
    depth: int = 0


@dataclass(frozen=True)
class AnalysedMove:
    ply: int  # from 1
    number: int  # as on a scoresheet
    colour: chess.Color
    move: chess.Move
    san: str
    fen: str  # before the move
    phase: Phase
    lines: tuple[BestLine, ...]  # before the move, the best first
    score: Score  # after the move
    loss: float  # of the mover's winning chances, in percentage points
    judgement: Judgement | None
    missed_mate: int | None  # in how many moves

    @property
    def best(self) -> BestLine:
        return self.lines[0]

    @property
    def label(self) -> str:
        """The move with its number and glyph, as in `12... Nf6??`."""
        glyph = self.judgement.glyph if self.judgement else ""
        return f"{self.number}{'.' if self.colour else '...'} {self.san}{glyph}"


@dataclass(frozen=True)
class ReadGame:
    """A game of the user's file, whose moves are all legal."""

    number: int  # among the games that are analysed, from 1
    pgn: PgnGame
    start: chess.Board
    moves: tuple[chess.Move, ...]

    def player(self, colour: chess.Color) -> str:
        return self.pgn.tags.get(chess.COLOR_NAMES[colour]) or "?"


@dataclass(frozen=True)
class AnalysedGame:
    source: ReadGame
    moves: tuple[AnalysedMove, ...]
    accuracy: dict[chess.Color, float | None]  # None for a side that made no move

    def moves_of(self, colour: chess.Color) -> list[AnalysedMove]:
        return [move for move in self.moves if move.colour == colour]


@dataclass(frozen=True)
class Analysis:
    engine: str
    limits: str  # of each search, as in "nodes 150000"
    games: list[AnalysedGame]  # in the order of the file
    unfinished: int = 0  # games that Ctrl-C or a failing engine left out
    player: str | None = None  # whom the user asked about
