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


class Ending(NamedTuple):
    result: str
    reason: str


@dataclass
class Scoresheet:
    board: chess.Board
    player: chess.Color
    path: Path
    opponents_elo: int | None = None
    has_resigned: bool = False

    def ending(self) -> Ending | None:
        """Return how the game has ended, if it has. Draws are claimed at once, as on most sites."""
        board = self.board
        if board.is_checkmate() or self.has_resigned:
            result, winner = ("0-1", "Black") if board.turn == chess.WHITE else ("1-0", "White")
            cause = "resignation" if self.has_resigned else "checkmate"
            return Ending(result, f"{winner} wins by {cause}")
        draws = {
            "stalemate": board.is_stalemate(),
            "insufficient material": board.is_insufficient_material(),
            "the fifty-move rule": board.is_fifty_moves(),
            "threefold repetition": board.is_repetition(3),
        }
        return next((Ending("1/2-1/2", f"Draw by {rule}") for rule in draws if draws[rule]), None)

    def save(self) -> None:
        game, ending = chess.pgn.Game.from_board(self.board), self.ending()
        names = {self.player: "Player", not self.player: f"Taipan {VERSION}"}
        game.headers.update(
            Event="Casual game",
            Date=date.today().strftime("%Y.%m.%d"),
            White=names[chess.WHITE],
            Black=names[chess.BLACK],
            Result=ending.result if ending else "*",
        )
        if self.opponents_elo:
            game.headers["BlackElo" if self.player else "WhiteElo"] = str(self.opponents_elo)
        replace_file(self.path, game.accept(chess.pgn.StringExporter()) + "\n\n")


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
