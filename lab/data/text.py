"""Labelled positions from text and to text, a batch at a time."""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.position import Position
from lab.data.compiled.packing import NO_SCORE, unpack
from lab.data.entries import Entry, EntryReader
from lab.data.labels import LABEL, Notation, Viewpoint
from lab.data.notation import FenPacker, fen_of
from lab.data.position_file import POSITION, Positions, positions_from, records_of
from lab.data.result_scale import Interpretation, ResultScale
from lab.formats.skips import Skips
from lab.progress import note, warn

POINTS = ("0.0", "0.5", "1.0", "*")
ENTRIES_AT_ONCE = 1 << 14
MOST_SKIPPED_SHARE = 0.2  # of a file's lines; with more, the rest is probably misread too
TITLE_LINES = 5
UNRESOLVED = np.dtype([("position", POSITION), ("label", LABEL), ("line", "u8")])


def text_batches(
    path: Path,
    read: EntryReader,
    lines: Iterable[str],
    viewpoint: Viewpoint | None,
    results: ResultScale | None,
) -> Iterator[Positions]:
    """Stream a text file's positions with White's labels.

    What a result of 1 means is known only at the end of the file. Until then, the positions from
    the first such result on wait on the disk.
    """
    skips, meaning = Skips(path, "lines skipped"), Interpretation(results)
    kept = waiting = 0

    def resolved(batch: NDArray[Any]) -> Positions:
        nonlocal kept
        positions = batch["position"].copy()
        fits = meaning.apply(positions, batch["label"])
        for line, number in zip(batch["line"][~fits], batch["label"]["result"][~fits], strict=True):
            skips.add(int(line), f"{number:g} does not fit the other labels")
        kept += int(fits.sum())
        return positions[fits]

    with tempfile.TemporaryFile() as spool:
        for batch in _unresolved_batches(read(lines, viewpoint, skips), skips):
            if waiting or np.any(batch["label"]["notation"] != Notation.CERTAIN):
                meaning.observe(batch["label"])
                spool.write(batch.tobytes())
                waiting += len(batch)
            else:
                yield resolved(batch)
        _refuse_many_skips(skips, kept + waiting)
        try:
            meaning.decide()
        except ValueError as error:
            raise InputError(f"{path}: {error}") from error
        spool.seek(0)
        while content := spool.read(ENTRIES_AT_ONCE * UNRESOLVED.itemsize):
            yield resolved(np.frombuffer(content, UNRESOLVED))
    _refuse_many_skips(skips, kept)
    skips.warn()
    _say_what_was_assumed(path, meaning, viewpoint, results)


def format_lines(positions: Positions) -> Iterator[str]:
    """Write `FEN | score | result` for White, or `FEN [result]` where there is no score."""
    pos = Position()
    for packed in records_of(positions)[: len(positions)]:
        unpack(packed, pos)
        points = POINTS[packed.result]
        label = f"[{points}]" if packed.score == NO_SCORE else f"| {packed.score} | {points}"
        yield f"{fen_of(pos, packed.ply)} {label}\n"


def _unresolved_batches(entries: Iterator[Entry], skips: Skips) -> Iterator[NDArray[Any]]:
    packer = FenPacker()
    for first in entries:
        records, labels, lines = bytearray(), [], []
        for line, fields, label in itertools.chain(
            [first], itertools.islice(entries, ENTRIES_AT_ONCE - 1)
        ):
            try:
                records += packer.pack(*fields)
            except ValueError as error:
                skips.add(line, error)
            else:
                labels.append(label)
                lines.append(line)
        batch = np.empty(len(lines), UNRESOLVED)
        batch["position"], batch["label"], batch["line"] = positions_from(records), labels, lines
        yield batch


def _refuse_many_skips(skips: Skips, kept: int) -> None:
    total = skips.count + kept
    if skips.count > max(MOST_SKIPPED_SHARE * total, TITLE_LINES if kept else 0):
        cause = f"{skips.count:,} of {total:,} lines cannot be read ({skips})"
        raise InputError(f"{skips.path}: {cause}")


def _say_what_was_assumed(
    path: Path, meaning: Interpretation, viewpoint: Viewpoint | None, results: ResultScale | None
) -> None:
    if meaning.viewpoints and not viewpoint:
        taken = " and ".join(
            f"{kind} as " + ("the mover's" if are_movers else "White's")
            for kind, are_movers in sorted(meaning.viewpoints, reverse=True)
        )
        note(f"{path}: taking {taken}; if they are not, give --viewpoint")
    if meaning.scale != ResultScale.POINTS and not results:
        note(f"{path}: taking {meaning.scale} for win, draw and loss; if not, give --results")
    if meaning.probabilities:
        note(f"{path}: {meaning.probabilities:,} probabilities are kept as scores")
    if meaning.probabilities_dropped:
        count = meaning.probabilities_dropped
        warn(f"{path}: {count:,} positions keep their score, but not the probability beside it")
