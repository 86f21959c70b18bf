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
# To check all of a large book would delay every match by many seconds.
LARGEST_CHECKED_WHOLE, SAMPLE_SIZE = 2000, 200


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
        self._entries = entries = sorted(distinct.values(), key=lambda _: generator.random())
        self._parsed: dict[OpeningEntry, Opening | None] = {}
        self.setting = f"{len(entries)} openings, checksum {self.fingerprint}"  # of saved runs
        if len(entries) > LARGEST_CHECKED_WHOLE:
            self._check(entries[:SAMPLE_SIZE], skips)
        if not any(self._parsed.values()):
            self._check(entries, skips)
            for place in reversed(range(len(entries))):
                if not self._parsed[entries[place]]:  # the last one fills in, so no other moves
                    entries[place] = entries[-1]
                    entries.pop()
        if not entries:
            raise skips.refusal("holds no openings")
        skips.warn()

    def __len__(self) -> int:
        return len(self._entries)

    def check(self, needed: int) -> None:
        """Look through the first `needed` openings now, so that warnings come before the games."""
        self._check(self._entries[:needed], skips := self._skips())
        skips.warn()

    def pick(self, index: int) -> Opening:
        """Return the opening for any index from 0. They repeat once all are used.

        In a large book, one drawn by the index stands in for a bad one.
        """
        entry, chance = self._entries[index % len(self)], None
        while True:
            self._check([entry], skips := self._skips())
            skips.warn()
            if opening := self._parsed[entry]:
                return opening
            chance = chance or random.Random(index)
            entry = self._entries[int(chance.random() * len(self))]

    def _skips(self) -> Skips:
        return Skips(self._source, "openings skipped")

    def _check(self, entries: list[OpeningEntry], skips: Skips) -> None:
        for entry in sorted(entry for entry in entries if entry not in self._parsed):
            try:
                self._parsed[entry] = self._parse(entry)
            except NeedsChess960Error as error:
                raise InputError(f"{self._source}:{entry.line}: {error}") from error
            except ValueError as error:
                self._parsed[entry] = None
                skips.add(entry.line, error)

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
