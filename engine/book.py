"""Playing from a Polyglot opening book."""

import random
from itertools import pairwise
from pathlib import Path

import chess
import chess.polyglot

from core.errors import InputError

KEYS_SAMPLED = 64


class Book:
    """The file is opened for each move, so it may be replaced while the engine runs."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as reader:
            stride = max(1, len(reader) // KEYS_SAMPLED)
            keys = [reader[index].key for index in range(0, len(reader), stride)]
        if not keys or any(earlier > later for earlier, later in pairwise(keys)):
            raise InputError(f"{path}: not a Polyglot book")

    def choose(self, board: chess.Board) -> chess.Move | None:
        """Pick one of the book's legal moves, the likelier the greater its weight."""
        with self._open() as reader:
            entries = [entry for entry in reader.find_all(board) if not entry.move.drop]
        if not entries:
            return None
        return random.choices(entries, [entry.weight for entry in entries])[0].move

    def _open(self) -> chess.polyglot.MemoryMappedReader:
        try:
            if not self.path.is_file():
                raise InputError(f"{self.path}: no such file")
            return chess.polyglot.open_reader(self.path)
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror or 'not a Polyglot book'}") from None
