import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.compiling import load_kernel
from lab.data.batches import GameSeed
from lab.data.generation import claimed, generate, sound_count
from lab.data.methods import LabelMethod, by_engine, by_self_play, by_teacher
from lab.jobs.start import start_workers
from lab.match import arguments
from lab.match.openings import Openings
from lab.uci.limits import GoLimits
from lab.uci.spec import parse_engine


def run(
    positions: Annotated[
        int, typer.Option(min=1, max=10**12, metavar="N", help="How many the file is to hold.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The position file.")],
    teacher: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A network of Stockfish 15.1 or 17.1, to label with."),
    ] = None,
    engine: Annotated[
        str | None,
        typer.Option("--engine", metavar="ENGINE", help="A UCI engine to play, as for a match."),
    ] = None,
    evaluation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="What Taipan plays with. By default classical, or nnue with --teacher.",
        ),
    ] = None,
    nodes: arguments.Nodes = None,
    depth: arguments.Depth = None,
    lines: Annotated[
        int | None,
        typer.Option(
            min=2, max=256, metavar="N", help="Keep the PV leaves of the --engine's N best lines."
        ),
    ] = None,
    skip: Annotated[
        int,
        typer.Option(
            min=0, max=50, metavar="PLIES", help="With --lines, Taipan plays so many in between."
        ),
    ] = 0,
    openings: Annotated[
        str | None, typer.Option(metavar="FILE", help="EPD or PGN, to start the games from.")
    ] = None,
    chess960: arguments.Chess960 = False,
    seed: Annotated[int, typer.Option(help="Fixes the games.")] = 1,
    concurrency: arguments.Concurrency = None,
    timeout: arguments.Timeout = 60,
    scheduler: arguments.Scheduler = None,
) -> None:
    """Play games, and save labelled positions from them.

    A move gets 5,000 nodes unless you say otherwise; --teacher needs no search, and is far
    quicker. The same command again, also with more --positions, goes on where it stopped.

    Example: taipan datagen --positions 200000 --engine stockfish --depth 5 --out games.bin
    """
    limits = GoLimits(nodes=nodes, depth=depth)
    if teacher and (engine is not None or limits):
        raise InputError("--teacher labels without a search, so it takes no --engine or limit")
    if engine is not None and evaluation is not None:
        raise InputError("give --evaluation or --engine, not both")
    if lines and engine is None:
        raise InputError("--lines needs --engine")
    if skip and not lines:
        raise InputError("--skip needs --lines")
    if teacher:
        method = by_teacher(teacher, evaluation)
    elif engine is not None:
        method = by_engine(parse_engine(engine), limits, timeout, lines or 0, skip, chess960)
    else:
        method = by_self_play(evaluation, limits, timeout)

    settings, book = method.header.settings | {"--seed": str(seed)}, None
    if openings or chess960:
        book = Openings(openings, seed, chess960)
        settings["--openings"] = f"checksum {book.fingerprint}"
    if chess960:
        settings["--chess960"] = "on"
    with claimed(out, replace(method.header, settings=settings)):
        try:
            if sound_count(out) < positions:
                _fill(out, positions, method, seed, book, concurrency, scheduler)
        except KeyboardInterrupt:
            saved = f"Stopped at {sound_count(out):,} positions."
            print(f"{saved} The same command goes on from here.", file=sys.stderr)
            raise
        print(f"{out}: {sound_count(out):,} positions, labelled by {method.header.labels}")


def _fill(
    out: Path,
    positions: int,
    method: LabelMethod,
    seed: int,
    book: Openings | None,
    concurrency: int | None,
    scheduler: str | None,
) -> None:
    def seeds(number: int) -> GameSeed:
        return GameSeed(seed, number, book.pick(number) if book else None)

    for kernel in () if scheduler else method.kernels:
        load_kernel(kernel)
    with start_workers(concurrency, scheduler, method.files) as workers:
        generate(out, positions, method.labelling, seeds, workers)
