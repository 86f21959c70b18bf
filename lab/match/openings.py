"""Where games start: positions from EPD or lines from PGN, in an order fixed by a seed."""

import hashlib
import itertools
import random
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import chess

import books
from core.errors import InputError
from lab.files import read_lines
from lab.formats.epd import parse_epd, position_lines
from lab.formats.pgn import START_OF_GAME, is_pgn, play_through, split_games
from lab.progress import warn

NO_OPENINGS = "none"
CHECKED_AT_LEAST = 2000  # checking all of a large book would delay every match by many seconds


@dataclass(frozen=True)
class Opening:
    fen: str = chess.STARTING_FEN
    moves: tuple[str, ...] = ()  # in UCI notation


class OpeningEntry(NamedTuple):
    """An opening as its file has it, not yet checked."""

    line: int
    position: str
    moves: str = ""


class Openings:
    """`source` is a file, "none" for the start position, or None for the default."""

    def __init__(
        self, source: str | None, seed: int, chess960: bool = False, plies: int | None = None
    ) -> None:
        self._chess960, self.plies = chess960, plies
        self._source = source or str(books.OPENINGS)
        if source == NO_OPENINGS:
            entries = [OpeningEntry(1, chess.STARTING_FEN)]
        elif source is None and chess960:
            entries = [OpeningEntry(1, chess.Board.from_chess960_pos(n).fen()) for n in range(960)]
        else:
            entries = _read(Path(self._source))
        distinct: dict[tuple[str, str], OpeningEntry] = {}
        for entry in entries:
            distinct.setdefault((entry.position, " ".join(entry.moves.split()[:plies])), entry)
        if not distinct:
            raise InputError(f"{self._source}: holds no openings")
        digest = hashlib.sha256()
        for position, moves in distinct:
            digest.update(f"{position}|{moves}\n".encode())
        self.fingerprint = digest.hexdigest()[:16]
        # Of all that `random` offers, only random() is promised to stay the same in every Python.
        generator = random.Random(seed)
        self._entries = sorted(distinct.values(), key=lambda _: generator.random())

    def __len__(self) -> int:
        return len(self._entries)

    def check(self, needed: int) -> None:
        """Refuse a bad opening among the first `needed`, and anywhere in a small file."""
        for entry in sorted(self._entries[: max(needed, CHECKED_AT_LEAST)]):
            self._parse(entry)

    def pick(self, index: int) -> Opening:
        """The opening for any index from 0; they repeat once all are used. Call `check` first."""
        while True:
            try:
                return self._parse(self._entries[index % len(self)])
            except InputError as error:
                warn(f"{error}; playing the next opening instead")
                index += 1

    def _parse(self, entry: OpeningEntry) -> Opening:
        try:
            board, operations = parse_epd(entry.position, self._chess960)
            fen = board.fen(en_passant="fen")
            words = (entry.moves or operations.get("moves", "")).split()[: self.plies]
            return Opening(fen, tuple(map(board.uci, play_through(board, words))))
        except ValueError as error:
            raise InputError(f"{self._source}:{entry.line}: {error}") from error


def _read(path: Path) -> list[OpeningEntry]:
    lines = read_lines(path)
    head = list(itertools.islice(lines, 1000))
    if not is_pgn(head):
        return [OpeningEntry(*line) for line in position_lines(itertools.chain(head, lines))]
    entries = []
    for game in split_games(itertools.chain(head, lines)):
        position = " ".join(game.tags.get("fen", chess.STARTING_FEN).split())
        if game.tags or START_OF_GAME.match(game.movetext):  # and not a title above the games
            entries.append(OpeningEntry(game.line, position, " ".join(game.move_words())))
    return entries
