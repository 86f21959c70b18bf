"""Reads labelled positions from a file of any kind, and says what it found there."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from core.errors import InputError
from lab.compiling import load_kernel
from lab.data.compiled.packing import NO_RESULT, NO_SCORE
from lab.data.kernel import DATA_KERNEL
from lab.data.labels import Viewpoint
from lab.data.material import whites_lead
from lab.data.pgn import game_positions
from lab.data.position_file import (
    Header,
    Positions,
    checked_positions,
    game_mark,
    in_batches,
    is_position_file,
    positions_from,
    read_header,
)
from lab.data.text import TextReader
from lab.files import read_lines
from lab.formats.epd import COMMENT_MARKS
from lab.formats.pgn import START_OF_GAME, is_pgn, split_games
from lab.progress import Progress, warn
from lab.stats.terminal import printable

LINES_BETWEEN_UPDATES = 4096
SKIPS_SHOWN = 3
MOST_SKIPPED_SHARE = 0.2  # of a text file's lines; with more, the rest is probably misread too
TITLE_LINES = 5
CLEAR_LEAD = 2  # in pawns
FEWEST_CONTRADICTIONS = 20
POSITIONS_COMPARED = 100

DataArgument = Annotated[
    list[Path], typer.Argument(metavar="DATA...", help="Position files, labelled FENs or PGN.")
]
ViewpointOption = Annotated[
    Viewpoint | None,
    typer.Option(help="Whose scores and results a text file has. By default, its form decides."),
]


@dataclass(frozen=True)
class Source:
    path: Path
    header: Header
    positions: Positions

    def summary(self) -> str:
        results, scores = np.zeros(NO_RESULT + 1, int), 0
        for batch in in_batches(self.positions):  # a file may be larger than the memory
            results += np.bincount(batch["result"], minlength=NO_RESULT + 1)
            scores += int(np.count_nonzero(batch["score"] != NO_SCORE))
        losses, draws, wins, _ = results
        return (
            f"{self.path}: {len(self.positions):,} positions; White wins {wins:,}, "
            f"draws {draws:,}, Black wins {losses:,}; {scores:,} have a score"
        )


@dataclass
class Skips:
    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, line: int, cause: Exception) -> None:
        self.count += 1
        if self.count <= SKIPS_SHOWN:
            self.first.append(f"line {line}: {printable(str(cause))}")

    def __str__(self) -> str:
        return "; ".join(self.first) + ("; ..." if self.count > SKIPS_SHOWN else "")


def read_sources(paths: Sequence[Path], viewpoint: Viewpoint | None) -> list[Source]:
    for path in paths:
        if not path.exists():  # said before the other files take their time
            raise InputError(f"{path}: no such file")
    load_kernel(DATA_KERNEL)
    sources = []
    for path in paths:
        sources.append(_read_source(path, viewpoint))
        if not len(sources[-1].positions):
            raise InputError(f"{path}: holds no labelled positions")
        print(sources[-1].summary(), file=sys.stderr)
    _warn_of_repeats(sources)
    return sources


def _warn_of_repeats(sources: Sequence[Source]) -> None:
    """A position that is given twice may be held out and learnt from as well."""
    for one, other in itertools.combinations(sources, 2):
        shared = min(len(one.positions), len(other.positions), POSITIONS_COMPARED)
        if one.positions[:shared].tobytes() == other.positions[:shared].tobytes():
            warn(f"{one.path} and {other.path} start alike; give each datagen its own --seed")


def all_positions(sources: Iterable[Source]) -> Positions:
    return np.concatenate([source.positions for source in sources])


def labels_of(sources: Iterable[Source]) -> str:
    return "; ".join(dict.fromkeys(source.header.labels for source in sources))


def _read_source(path: Path, viewpoint: Viewpoint | None) -> Source:
    if is_position_file(path):
        return Source(path, read_header(path), checked_positions(path))
    with Progress(f"Lines of {path.name}") as progress:
        lines = _counted(read_lines(path), progress)
        head = list(itertools.islice(lines, 1000))
        lines = itertools.chain(head, lines)
        if is_pgn(head):
            return Source(path, Header(f"the results in {path.name}"), _read_pgn(path, lines))
        return Source(path, Header(f"the maker of {path.name}"), _read_text(path, lines, viewpoint))


def _counted(lines: Iterable[str], progress: Progress) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if number % LINES_BETWEEN_UPDATES == 0:
            progress.advance(LINES_BETWEEN_UPDATES)
        yield line


def _read_pgn(path: Path, lines: Iterable[str]) -> Positions:
    records, skips = bytearray(), Skips()
    games = (game for game in split_games(lines) if game.tags or START_OF_GAME.match(game.movetext))
    for number, game in enumerate(games):
        try:
            records += game_positions(game, game_mark(number))
        except ValueError as error:
            skips.add(game.line, error)
    if skips.count and not records:
        raise InputError(f"{path}: none of its games can be used ({skips})")
    if skips.count:
        warn(f"{path}: games skipped: {skips.count:,} ({skips})")
    return positions_from(records)


def _read_text(path: Path, lines: Iterable[str], viewpoint: Viewpoint | None) -> Positions:
    reader, skips = TextReader(viewpoint), Skips()
    for number, line in enumerate(lines, 1):
        try:
            reader.add(line)
        except ValueError as error:
            if line.strip(' \t,;"') and not line.lstrip().startswith(COMMENT_MARKS):
                skips.add(number, error)
    try:
        positions = reader.positions()
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    total = skips.count + len(positions)
    if skips.count > max(MOST_SKIPPED_SHARE * total, TITLE_LINES if len(positions) else 0):
        raise InputError(f"{path}: {skips.count:,} of {total:,} lines cannot be read ({skips})")
    if skips.count:
        warn(f"{path}: lines skipped: {skips.count:,} ({skips})")
    _refuse_labels_against_material(path, positions)
    return positions


def _refuse_labels_against_material(path: Path, positions: Positions) -> None:
    """The wrong viewpoint turns the labels round where Black is to move, so each side is tested."""
    lead = whites_lead(positions)
    leader = np.sign(lead) * (abs(lead) >= CLEAR_LEAD)
    score, result = positions["score"], positions["result"].astype(np.int8)
    favourites = {
        "scores": np.sign(score) * (score != NO_SCORE),
        "results": (result - 1) * (result != NO_RESULT),
    }
    for (kind, favourite), side in itertools.product(favourites.items(), range(2)):
        agreement = (favourite * leader)[positions["ply"] % 2 == side]
        against, agreeing = np.sum(agreement < 0), np.sum(agreement > 0)
        if against >= FEWEST_CONTRADICTIONS and against > 2 * agreeing:
            raise InputError(
                f"{path}: with {('White', 'Black')[side]} to move, the {kind} run against the "
                f"material in {against:,} of {against + agreeing:,} positions; "
                f"say whose they are with --viewpoint {', '.join(Viewpoint)}"
            )
