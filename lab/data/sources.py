"""Reads labelled positions from a file of any kind, and says what it found there."""

import itertools
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from core.errors import InputError
from lab.compiling import load_kernel
from lab.data.bullet import bullet_batches, is_bullet_file
from lab.data.compiled.packing import NO_RESULT, NO_SCORE
from lab.data.entries import reader_for
from lab.data.kernel import DATA_KERNEL
from lab.data.labels import Viewpoint
from lab.data.material import whites_lead
from lab.data.pgn import pgn_batches
from lab.data.position_file import (
    POSITION,
    Header,
    Positions,
    checked_batches,
    is_position_file,
    map_positions,
    read_header,
)
from lab.data.result_scale import ResultScale
from lab.data.text import text_batches
from lab.files import lines_in, read_blocks, with_head
from lab.formats.pgn import is_pgn
from lab.progress import Progress, note, warn

CLEAR_LEAD = 2  # in pawns
FEWEST_CONTRADICTIONS = 20
POSITIONS_COMPARED = 5000

DataArgument = Annotated[
    list[Path],
    typer.Argument(metavar="DATA...", help="Labelled positions or PGN, as for taipan convert."),
]
ViewpointOption = Annotated[
    Viewpoint | None,
    typer.Option(help="Whose scores and results a text file has. By default, its form decides."),
]
ResultsOption = Annotated[
    ResultScale | None,
    typer.Option(help="A text file's numbers for win, draw and loss. By default, they are found."),
]


@dataclass
class LabelCounts:
    results: list[int] = field(default_factory=lambda: [0] * (NO_RESULT + 1))
    scores: int = 0

    @property
    def positions(self) -> int:
        return sum(self.results)

    def add(self, batch: Positions) -> None:
        counts = np.bincount(batch["result"], minlength=len(self.results))
        self.results = np.add(self.results, counts).tolist()
        self.scores += int(np.count_nonzero(batch["score"] != NO_SCORE))

    def __str__(self) -> str:
        losses, draws, wins, _ = self.results
        return (
            f"{self.positions:,} positions; White wins {wins:,}, draws {draws:,}, "
            f"Black wins {losses:,}; {self.scores:,} have a score"
        )


@dataclass(frozen=True)
class Source:
    path: Path
    header: Header
    positions: Positions  # memory-mapped, as a file may be larger than the memory
    counts: LabelCounts

    def summary(self) -> str:
        return f"{self.path}: {self.counts}"


class SourceStream:
    """The positions of one file, for a single pass in constant memory."""

    def __init__(
        self, path: Path, viewpoint: Viewpoint | None, results: ResultScale | None
    ) -> None:
        _require_file(path)
        load_kernel(DATA_KERNEL)
        self.path, self.counts = path, LabelCounts()
        self.header = Header(f"the maker of {path.name}")
        self.is_taipans = is_position_file(path)
        self._progress, self._counts_lines = Progress(f"Positions of {path.name}"), False
        if self.is_taipans:
            self.header, self._batches = read_header(path), checked_batches(path)
        elif is_bullet_file(path):
            self._batches = bullet_batches(path)
        else:
            # Text may be read to its end before it yields any position, so its lines are counted.
            self._progress, self._counts_lines = Progress(f"Lines of {path.name}"), True
            head, blocks = with_head(self._counted(read_blocks(path)))
            if is_pgn(head):
                labels = "results and comments" if "{" in head else "results"
                self.header = Header(f"the {labels} in {path.name}")
                batches, doubted = pgn_batches(path, blocks, viewpoint), ["scores"]
            else:
                batches = text_batches(path, reader_for(head), lines_in(blocks), viewpoint, results)
                doubted = ["scores", "results"]
            self._batches = _agreeing_with_material(path, batches, doubted)

    def __iter__(self) -> Iterator[Positions]:
        with self._progress:
            for batch in self._batches:
                self.counts.add(batch)
                self._progress.advance(0 if self._counts_lines else len(batch))
                yield batch
        if not self.counts.positions:
            raise InputError(f"{self.path}: holds no labelled positions")
        note(f"{self.path}: {self.counts}")

    def _counted(self, blocks: Iterable[str]) -> Iterator[str]:
        for block in blocks:
            self._progress.advance(block.count("\n") + 1)
            yield block


def read_sources(
    paths: Sequence[Path], viewpoint: Viewpoint | None, results: ResultScale | None = None
) -> list[Source]:
    """Check Taipan's own files in one pass and map them. Others go through a temporary file."""
    for path in paths:
        _require_file(path)  # before the other files take their time
    sources = [_mapped(SourceStream(path, viewpoint, results)) for path in paths]
    _warn_of_repeats(sources)
    return sources


def all_positions(sources: Sequence[Source]) -> Positions:
    if len(sources) == 1:
        return np.asarray(sources[0].positions)
    return np.concatenate([source.positions for source in sources])


def labels_of(sources: Iterable[Source]) -> str:
    return "; ".join(dict.fromkeys(source.header.labels for source in sources))


def _require_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file")


def _mapped(stream: SourceStream) -> Source:
    if stream.is_taipans:
        count = sum(map(len, stream))
        positions = map_positions(stream.path)[:count]  # datagen may have added to it since
    else:
        with tempfile.TemporaryFile() as spool:
            spool.writelines(batch.tobytes() for batch in stream)
            spool.flush()
            positions = np.memmap(spool, POSITION, "r")
    return Source(stream.path, stream.header, positions, stream.counts)


def _warn_of_repeats(sources: Sequence[Source]) -> None:
    """A position that is given twice may be held out and learnt from as well.

    Two teachers with one seed give mostly the same positions, but with other labels.
    """
    for one, other in itertools.combinations(sources, 2):
        count = min(len(one.positions), len(other.positions), POSITIONS_COMPARED)
        ours, theirs = (it.positions["occupied"][:count] for it in (one, other))
        if np.isin(ours, theirs).mean() > 0.5:
            warn(f"{one.path} and {other.path} start alike; give each datagen its own --seed")


def _agreeing_with_material(
    path: Path, batches: Iterable[Positions], doubted: list[str]
) -> Iterator[Positions]:
    """The wrong viewpoint turns the labels round where Black is to move, so each side is tested."""
    tallies = {key: np.zeros(3, int) for key in itertools.product(doubted, range(2))}
    for batch in batches:
        lead = whites_lead(batch)
        leader = np.sign(lead) * (abs(lead) >= CLEAR_LEAD)
        score, result = batch["score"], batch["result"].astype(np.int8)
        favourites = {
            "scores": np.sign(score) * (score != NO_SCORE),
            "results": (result - 1) * (result != NO_RESULT),
        }
        for (kind, side), tally in tallies.items():
            agreement = (favourites[kind] * leader)[batch["ply"] % 2 == side]
            tally += np.bincount(agreement + 1, minlength=3)
            against, _, agreeing = tally
            if against >= FEWEST_CONTRADICTIONS and against > 2 * agreeing:
                raise InputError(
                    f"{path}: with {('White', 'Black')[side]} to move, the {kind} run against the "
                    f"material in {against:,} of {against + agreeing:,} positions; "
                    f"say whose they are with --viewpoint {', '.join(Viewpoint)}"
                )
        yield batch
