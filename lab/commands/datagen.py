import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from engine.version import VERSION
from eval import CLASSICAL
from eval.choice import load_model
from lab.compiling import load_kernel
from lab.data.generation import claimed, generate, sound_count
from lab.data.kernel import DATA_KERNEL
from lab.data.players import PlayerSpec
from lab.data.position_file import Header
from lab.jobs.start import start_workers
from lab.match import arguments
from lab.resuming import option_settings, weights_checksum
from lab.uci.client import EngineClient
from lab.uci.limits import GoLimits
from lab.uci.spec import EngineSpec, parse_engine

DEFAULT_LIMITS = GoLimits(nodes=5000)


def run(
    positions: Annotated[
        int, typer.Option(min=1, max=10**12, metavar="N", help="How many the file is to hold.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The position file.")],
    engine: Annotated[
        str | None,
        typer.Option("--engine", metavar="ENGINE", help="A UCI engine to play, as for a match."),
    ] = None,
    evaluation: Annotated[
        str | None,
        typer.Option(metavar="NAME_OR_FILE", help="What Taipan plays with. By default classical."),
    ] = None,
    nodes: arguments.Nodes = None,
    depth: arguments.Depth = None,
    lines: Annotated[
        int | None,
        typer.Option(
            min=2, max=256, metavar="N", help="Keep the ends of the --engine's N best lines."
        ),
    ] = None,
    skip: Annotated[
        int,
        typer.Option(
            min=0, max=50, metavar="PLIES", help="With --lines, Taipan plays so many in between."
        ),
    ] = 0,
    seed: Annotated[int, typer.Option(help="Fixes the openings.")] = 1,
    concurrency: arguments.Concurrency = None,
    timeout: arguments.Timeout = 60,
    scheduler: arguments.Scheduler = None,
) -> None:
    """Play games, and save their quiet positions with score and result.

    A move gets 5,000 nodes unless you say otherwise. The same command again, also with more
    --positions, goes on where it stopped.

    Example: taipan datagen --positions 200000 --engine stockfish --depth 5 --out games.bin
    """
    if engine is not None and evaluation is not None:
        raise InputError("give --evaluation or --engine, not both")
    if lines and engine is None:
        raise InputError("--lines needs --engine")
    if skip and not lines:
        raise InputError("--skip needs --lines")
    limits = GoLimits(nodes=nodes, depth=depth)
    if engine is None:
        player_spec, header = _self_play(evaluation or CLASSICAL, limits, timeout)
    else:
        player_spec, header = _engine_play(parse_engine(engine), limits, timeout)
    if lines:
        player_spec, header = _by_lines(player_spec, header, lines, skip)
    header = replace(header, settings=header.settings | {"--seed": str(seed)})
    files = player_spec.source.files.values() if isinstance(player_spec.source, EngineSpec) else ()
    with claimed(out, header):
        try:
            if sound_count(out) < positions:
                if not scheduler:
                    load_kernel(DATA_KERNEL)
                    if engine is None or lines:
                        load_kernel()
                with start_workers(concurrency, scheduler, files) as workers:
                    generate(out, positions, player_spec, seed, workers)
        except KeyboardInterrupt:
            saved = f"Stopped at {sound_count(out):,} positions."
            print(f"{saved} The same command goes on from here.", file=sys.stderr)
            raise
        print(f"{out}: {sound_count(out):,} positions, labelled by {header.labels}")


def _self_play(evaluation: str, limits: GoLimits, timeout: int) -> tuple[PlayerSpec, Header]:
    model, limits = load_model(evaluation), limits or DEFAULT_LIMITS
    name = f"Taipan {VERSION}"
    settings = {"engine": name, "limit": str(limits), "--evaluation": weights_checksum(model)}
    labels = f"{name} with {Path(evaluation).name} at {limits}"
    return PlayerSpec(model, limits, timeout), Header(labels, settings)


def _engine_play(spec: EngineSpec, general: GoLimits, timeout: int) -> tuple[PlayerSpec, Header]:
    if spec.limits.timed:
        raise InputError(
            "datagen searches by nodes or depth, not by time, so that it can be repeated"
        )
    limits = spec.limits.over(general) or DEFAULT_LIMITS
    with EngineClient(spec) as engine:
        name = engine.name
    settings = {"engine": name, "limit": str(limits), **option_settings(spec)}
    if spec.arguments:
        settings["arg"] = " ".join(spec.arguments)
    return PlayerSpec(spec, limits, timeout), Header(f"{name} at {limits}", settings)


def _by_lines(
    player_spec: PlayerSpec, header: Header, lines: int, skip: int
) -> tuple[PlayerSpec, Header]:
    assert isinstance(player_spec.source, EngineSpec)
    spec = replace(player_spec.source, options=player_spec.source.options | {"MultiPV": str(lines)})
    settings = header.settings | {"--lines": str(lines), "--skip": str(skip)}
    return (
        replace(player_spec, source=spec, lines=lines, skip=skip),
        Header(f"{header.labels}, at the ends of its lines", settings),
    )
