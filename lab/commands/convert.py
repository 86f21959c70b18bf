from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.data.bullet import to_bullet
from lab.data.compiled.packing import NO_RESULT
from lab.data.position_file import Header, Positions
from lab.data.sources import LabelCounts, ResultsOption, SourceStream, ViewpointOption
from lab.data.text import format_lines
from lab.files import replacing
from lab.outputs import Force, require_writable
from lab.progress import warn


class Format(StrEnum):
    TAIPAN = "taipan"
    TEXT = "text"
    BULLET = "bullet"


BY_SUFFIX = {".bin": Format.TAIPAN, ".bullet": Format.BULLET} | dict.fromkeys(
    (".txt", ".epd", ".fen"), Format.TEXT
)
UNWRITTEN_SUFFIXES = (".pgn", ".plain", ".jsonl", ".gz", ".zip", ".zst", ".xz", ".bz2", ".tar")


def run(
    source_file: Annotated[
        Path,
        typer.Argument(
            metavar="IN",
            help="Taipan's or bullet's positions, labelled FENs, a table, Stockfish's .plain, "
            "lichess's evaluations or PGN; text may be compressed.",
        ),
    ],
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help="Text if .txt, .epd or .fen; Taipan's binary if .bin; bullet's if .bullet; "
            "else Taipan's, or text if IN is that.",
        ),
    ],
    to: Annotated[Format | None, typer.Option(help="What to write, whatever OUT's suffix.")] = None,
    viewpoint: ViewpointOption = None,
    results: ResultsOption = None,
    labels: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Who made the labels, for a binary file.")
    ] = None,
    force: Force = False,
) -> None:
    """Turn labelled positions into Taipan's binary form, bullet's, or FEN | score | result.

    Example: taipan convert games.bin games.txt
    """
    suffix = out.suffix.lower()
    if suffix in UNWRITTEN_SUFFIXES and not to:
        raise InputError(f"{out}: convert writes text, Taipan's form or bullet's, not {suffix}")
    require_writable(out, force, inputs=[source_file])
    source = SourceStream(source_file, viewpoint, results)
    to = to or BY_SUFFIX.get(suffix, Format.TEXT if source.is_taipans else Format.TAIPAN)
    header = Header(labels or source.header.labels)
    with replacing(out) as file:
        if to == Format.TAIPAN:
            file.write(header.encode())
        for batch in source:
            file.write(_encoded(batch, to))
    if to == Format.BULLET:
        _warn_of_stand_ins(source.counts)
    print(f"{out}: {source.counts.positions:,} positions, labelled by {header.labels}")


def _encoded(batch: Positions, to: Format) -> bytes:
    if to == Format.TEXT:
        return "".join(format_lines(batch)).encode()
    return (to_bullet(batch) if to == Format.BULLET else batch).tobytes()


def _warn_of_stand_ins(counts: LabelCounts) -> None:
    if missing := counts.results[NO_RESULT]:
        warn(f"{missing:,} positions have no result and are written as draws; train with WDL 0")
    if missing := counts.positions - counts.scores:
        warn(f"{missing:,} positions have no score and are written with 0; train with WDL 1")
