"""The game so far, how it has ended, and its PGN file."""

import itertools
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import chess
import chess.pgn

from core.errors import InputError
from engine.version import VERSION
from lab.files import replace_file
from lab.match.rules import side_name
from lab.play.clock import ChessClock

DEPTH_TAG, MOVETIME_TAG = "TaipanDepth", "TaipanMovetime"


class Ending(NamedTuple):
    result: str
    reason: str
    termination: str = "normal"


AGREED_DRAW = Ending("1/2-1/2", "Draw by agreement")


@dataclass(frozen=True)
class Terms:
    """Which side the player has, and how strongly Taipan plays."""

    player: chess.Color
    elo: int | None = None
    depth: int | None = None
    movetime: int | None = None  # ms


@dataclass
class Scoresheet:
    board: chess.Board
    terms: Terms
    path: Path
    clock: ChessClock | None = None
    declared: Ending | None = None  # an ending that the board does not show

    def push(self, move: chess.Move) -> None:
        self.board.push(move)
        if self.clock:
            self.clock.press()

    def pop(self) -> chess.Move:
        self.declared = None
        if self.clock:
            self.clock.readings.pop()
        return self.board.pop()

    def resign(self) -> None:
        """End the game as a loss for the side to move."""
        self.declared = _loss(self.board.turn, "resignation")

    def check_flag(self) -> None:
        """End the game if the side to move has run out of time."""
        if self.clock and not self.ending() and not self.clock.movers_seconds():
            ending = _loss(self.board.turn, "time forfeit")
            if self.board.has_insufficient_material(not self.board.turn):
                ending = Ending("1/2-1/2", "Draw by timeout against insufficient material")
            self.declared = ending._replace(termination="time forfeit")

    def ending(self) -> Ending | None:
        """Return how the game has ended, if it has. Draws are claimed at once, as on most sites."""
        board = self.board
        if self.declared:
            return self.declared
        if board.is_checkmate():
            return _loss(board.turn, "checkmate")
        draws = {
            "stalemate": board.is_stalemate(),
            "insufficient material": board.is_insufficient_material(),
            "the fifty-move rule": board.is_fifty_moves(),
            "threefold repetition": board.is_repetition(3),
        }
        return next((Ending("1/2-1/2", f"Draw by {rule}") for rule in draws if draws[rule]), None)

    def save(self) -> None:
        game, ending, terms = chess.pgn.Game.from_board(self.board), self.ending(), self.terms
        tags = {
            "Event": "Casual game",
            "Date": date.today().strftime("%Y.%m.%d"),
            side_name(terms.player): "Player",
            side_name(not terms.player): f"Taipan {VERSION}",
            "Result": ending.result if ending else "*",
            f"{side_name(not terms.player)}Elo": terms.elo,
            "TimeControl": self.clock and self.clock.control,
            "Termination": ending and ending.termination,
            DEPTH_TAG: terms.depth,
            MOVETIME_TAG: terms.movetime,
        }
        game.headers.update({name: str(value) for name, value in tags.items() if value})
        if self.clock:
            for node, seconds in zip(game.mainline(), self.clock.readings, strict=True):
                node.set_clock(round(seconds, 1))
        replace_file(self.path, game.accept(chess.pgn.StringExporter()) + "\n\n")


def _loss(loser: chess.Color, cause: str) -> Ending:
    result = "0-1" if loser == chess.WHITE else "1-0"
    return Ending(result, f"{side_name(not loser)} wins by {cause}")


def claim_file(wanted: Path | None) -> Path:
    """Create the game's file now, so that no other game takes it and a bad path shows early."""
    numbered = (Path(f"taipan-{date.today()}-{number}.pgn") for number in itertools.count(1))
    for path in [wanted] if wanted else numbered:
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; choose a file with --pgn") from None
        return path
    raise InputError(f"{wanted} exists; choose another name")
