"""Where games start: positions from EPD or lines from PGN, in an order fixed by a seed."""

import contextlib
import hashlib
import io
import itertools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import chess

import books
from core.errors import InputError
from lab.files import lines_in, read_blocks, with_head
from lab.formats.epd import NeedsChess960Error, board_to_play, parse_epd, position_lines
from lab.formats.pgn import is_pgn, play_through, read_games
from lab.formats.skips import Skips

NO_OPENINGS = "none"
CHECKED_AT_LEAST = 2000  # checking all of a large book would delay every match by many seconds


@dataclass(frozen=True)
class Opening:
    fen: str = chess.STARTING_FEN
    moves: tuple[str, ...] = ()  # in UCI notation


class OpeningEntry(NamedTuple):
    """An opening as its file has it, not yet checked."""

    line: int
    position: str  # a line of EPD, or a game's FEN
    moves: str | None = None  # of a game


class Openings:
    """A shuffled book. `source` is a file, "none" for the start position, or None for Taipan's.

    An opening that cannot be played, or whose game is already over, is left out with a warning.
    """

    def __init__(
        self, source: str | None, seed: int, chess960: bool = False, plies: int | None = None
    ) -> None:
        self._chess960, self.plies = chess960, plies
        self._source = source or str(books.OPENINGS)
        skips = self._skips()
        distinct = _distinct(source, chess960, plies, skips)
        self.fingerprint = _fingerprint(distinct)
        # Of all that `random` offers, only random() is promised to stay the same in every Python.
        generator = random.Random(seed)
        self._unchecked = iter(sorted(distinct.values(), key=lambda _: generator.random()))
        self._sound: list[Opening] = []
        skipped_in_reading = skips.count
        self._check(CHECKED_AT_LEAST, skips)
        if not self._sound:
            raise skips.refusal("holds no openings")
        skips.warn()
        # Saved runs record this number, so it must not depend on how many are checked later.
        self._count = len(distinct) - (skips.count - skipped_in_reading)

    def __len__(self) -> int:
        return self._count

    def check(self, needed: int) -> None:
        """Look through the first `needed` openings now, so that warnings come before the games."""
        self._check(needed, skips := self._skips())
        skips.warn()

    def pick(self, index: int) -> Opening:
        """Return the opening for any index from 0. They repeat once all are used."""
        self.check(index + 1)
        return self._sound[index % len(self._sound)]

    def _skips(self) -> Skips:
        return Skips(self._source, "openings skipped")

    def _check(self, needed: int, skips: Skips) -> None:
        faults = []
        while entries := list(itertools.islice(self._unchecked, max(needed - len(self._sound), 0))):
            for entry in entries:
                try:
                    self._sound.append(self._parse(entry))
                except NeedsChess960Error as error:
                    raise InputError(f"{self._source}:{entry.line}: {error}") from error
                except ValueError as error:
                    faults.append((entry.line, str(error)))
        for line, cause in sorted(faults):
            skips.add(line, cause)

    def _parse(self, entry: OpeningEntry) -> Opening:
        fen, words = entry.position, entry.moves
        if words is None:
            fen, operations = parse_epd(entry.position)
            words = operations.get("moves", "")
        board = board_to_play(fen, self._chess960)
        start = board.fen(en_passant="fen")
        moves = tuple(map(board.uci, play_through(board, words.split()[: self.plies])))
        if board.is_game_over() or board.is_fifty_moves() or board.is_repetition(3):
            raise ValueError("the game is already over")
        return Opening(start, moves)


def fingerprint_of(source: str | None, chess960: bool, plies: int | None) -> str | None:
    """Return the fingerprint that these openings would have, in silence, as they may be none."""
    with contextlib.suppress(InputError), contextlib.redirect_stderr(io.StringIO()):
        return _fingerprint(_distinct(source, chess960, plies, Skips("", "")))
    return None


def _distinct(
    source: str | None, chess960: bool, plies: int | None, skips: Skips
) -> dict[tuple[str, str], OpeningEntry]:
    if source == NO_OPENINGS:
        entries = [OpeningEntry(1, chess.STARTING_FEN)]
    elif source is None and chess960:
        entries = [OpeningEntry(1, chess.Board.from_chess960_pos(n).fen()) for n in range(960)]
    else:
        entries = list(_read(Path(source or str(books.OPENINGS)), skips))
    distinct: dict[tuple[str, str], OpeningEntry] = {}
    for entry in entries:
        moves = " ".join((entry.moves or "").split()[:plies])
        distinct.setdefault((entry.position, moves), entry)
    return distinct


def _fingerprint(openings: Iterable[tuple[str, str]]) -> str:
    digest = hashlib.sha256()
    for position, moves in openings:
        digest.update(f"{position}|{moves}\n".encode())
    return digest.hexdigest()[:16]


def _read(path: Path, skips: Skips) -> Iterator[OpeningEntry]:
    head, blocks = with_head(read_blocks(path))
    if not is_pgn(head):
        yield from itertools.starmap(OpeningEntry, position_lines(lines_in(blocks)))
        return
    for game in read_games(path, blocks):
        try:
            game.is_chess960()
        except ValueError as error:
            skips.add(game.line, error)
        else:
            position = " ".join(game.tags.get("fen", chess.STARTING_FEN).split())
            yield OpeningEntry(game.line, position, " ".join(game.move_words()))
