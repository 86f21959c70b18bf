"""Syzygy tables, by which a game is adjudicated as soon as its result is known."""

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

import chess
import chess.syzygy

from core.errors import InputError

WDL_TABLE = re.compile(r"K[QRBNP]*vK[QRBNP]*\.rtbw")
WIN = 2  # 1 is a win that the fifty-move rule makes a draw


class SyzygyRule(NamedTuple):
    folders: str  # separated as in the system's PATH
    pieces: int  # the most for which the tables are asked, kings included

    @staticmethod
    def found_in(folders: str, pieces: int | None = None) -> "SyzygyRule":
        """Check the folders, and make the rule for all of their tables or up to so many pieces."""
        places = (Path(folder).expanduser().absolute() for folder in _split(folders))
        folders = os.pathsep.join(map(str, places))
        most = max(len(file.stem) - len("v") for file in _files(folders))
        return SyzygyRule(folders, min(pieces or most, most))

    def result(self, board: chess.Board) -> int | None:
        """Return 1, 0 or -1 for the side to move, if the tables know. Raises InputError.

        They assume that a capture or pawn move has just been made, so only then are they asked.
        """
        if board.halfmove_clock or chess.popcount(board.occupied) > self.pieces:
            return None
        tables = _open(self.folders)
        try:
            wdl = tables.get_wdl(board.copy(stack=False))
        except Exception as error:  # a damaged table can go wrong in any way
            ending = chess.syzygy.calc_key(board)
            raise InputError(f"--syzygy: a table needed for {ending} is damaged: {error}") from None
        return None if wdl is None else (wdl == WIN) - (wdl == -WIN)


def _split(folders: str) -> list[str]:
    return [folder for folder in folders.split(os.pathsep) if folder]


def _files(folders: str) -> list[Path]:
    try:
        files = [file for folder in _split(folders) for file in Path(folder).iterdir()]
    except OSError as error:
        raise InputError(f"--syzygy {error.filename}: {error.strerror}") from None
    if not (tables := [file for file in files if WDL_TABLE.fullmatch(file.name)]):
        raise InputError(f"--syzygy {folders}: there are no Syzygy tables (.rtbw) there")
    return tables


@functools.cache
def _open(folders: str) -> chess.syzygy.Tablebase:
    tables = chess.syzygy.Tablebase()
    for file in _files(folders):
        tables.add_file(str(file))
    return tables
