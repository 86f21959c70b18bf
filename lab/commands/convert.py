from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.data.position_file import Header, in_batches, is_position_file
from lab.data.sources import ViewpointOption, read_sources
from lab.data.text import format_lines
from lab.files import replacing
from lab.outputs import Force, require_writable
from lab.progress import Progress

TEXT_SUFFIXES = (".txt", ".epd", ".fen")
UNWRITTEN_SUFFIXES = (".pgn", ".gz", ".zip")


def run(
    source_file: Annotated[
        Path, typer.Argument(metavar="IN", help="A position file, labelled FENs or PGN.")
    ],
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT", help="Text if .txt, .epd or .fen; binary if .bin; else what IN is not."
        ),
    ],
    viewpoint: ViewpointOption = None,
    labels: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Who made the labels, for a binary file.")
    ] = None,
    force: Force = False,
) -> None:
    """Turn positions from the binary form into lines of FEN | score | result, or back.

    Example: taipan convert games.bin games.txt
    """
    suffix = out.suffix.lower()
    if suffix in UNWRITTEN_SUFFIXES:
        raise InputError(f"{out}: convert writes text or Taipan's binary form, not {suffix}")
    require_writable(out, force)
    as_text = suffix in TEXT_SUFFIXES or (suffix != ".bin" and is_position_file(source_file))
    (source,) = read_sources([source_file], viewpoint)
    header = Header(labels or source.header.labels)
    with replacing(out) as file, Progress("Writing", len(source.positions)) as progress:
        if not as_text:
            file.write(header.encode())
        for batch in in_batches(source.positions):
            file.write("".join(format_lines(batch)).encode() if as_text else batch.tobytes())
            progress.advance(len(batch))
    print(f"{out}: {len(source.positions):,} positions, labelled by {header.labels}")
