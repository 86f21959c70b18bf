import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from eval.choice import load_model
from eval.network.file import Network, encode_network
from eval.network.shape import MAX_WIDTH, WIDTH_STEP
from lab.data.sources import DataArgument, ViewpointOption, read_sources
from lab.files import replace_file
from lab.jobs.start import physical_cores
from lab.locks import sole_writer
from lab.outputs import Force, report_beside, require_within, require_writable
from lab.report.training import training_report
from lab.training.descent import RateSchedule
from lab.training.session import Recipe, TrainingSession

DEFAULT_WIDTH = 256


def run(
    data: DataArgument,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The network. The report goes beside it.")
    ],
    width: Annotated[
        int | None,
        typer.Option(metavar="N", help="Hidden neurons. By default 256, or as in --start."),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="A network to go on from.")
    ] = None,
    epochs: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="N", help="Passes through the data.")
    ] = RateSchedule.epochs,
    batch: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="Positions for each step.")
    ] = RateSchedule.batch,
    rate: Annotated[
        float, typer.Option(metavar="X", help="The highest learning rate.")
    ] = RateSchedule.rate,
    weight_decay: Annotated[
        float, typer.Option(metavar="X", help="Pulls weights toward 0.")
    ] = RateSchedule.weight_decay,
    result_weight: Annotated[
        float, typer.Option(metavar="SHARE", help="Of the game's result, against the score.")
    ] = 0.1,
    scale: Annotated[
        float | None,
        typer.Option(metavar="CP", help="Of the labels' scores. By default fitted for each file."),
    ] = None,
    validation: Annotated[
        float, typer.Option(metavar="SHARE", help="Of each file, held out at its end.")
    ] = 0.02,
    seed: Annotated[
        int, typer.Option(min=0, help="Fixes the start and the order.")
    ] = RateSchedule.seed,
    concurrency: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="Threads. By default every core."),
    ] = None,
    viewpoint: ViewpointOption = None,
    force: Force = False,
) -> None:
    """Train a network on labelled positions, and write a file for EvalFile.

    After Ctrl-C or a crash, the same command goes on from its checkpoint.

    Example: taipan train games.bin --width 128 --out mine.nnue
    """
    require_within("--rate", rate, 1e-7, 0.1)
    require_within("--weight-decay", weight_decay, 0, 5)
    require_within("--result-weight", result_weight, 0, 1)
    require_within("--validation", validation, 0.0001, 0.5)
    if scale is not None:
        require_within("--scale", scale, 10, 10_000)
    first = _network_named(start) if start else None
    schedule = RateSchedule(epochs, batch, rate, weight_decay, seed)
    recipe = Recipe(_checked_width(width, first), first, result_weight, scale, validation, schedule)
    require_writable(out, force, inputs=data)
    checkpoint, report = out.with_name(f"{out.name}.checkpoint"), report_beside(out, ".nnue")
    require_writable(report, force or checkpoint.exists())

    with sole_writer(out, "train"):
        session = TrainingSession(read_sources(data, viewpoint), recipe, checkpoint)
        try:
            speed = session.learn(concurrency or physical_cores())
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
        facts = session.figures() | {"Positions a second": f"{speed:,.0f}"}
        course, summaries = session.state.course, [it.summary() for it in session.sources]
        replace_file(report, training_report(out.name, course, facts | session.settings, summaries))
        replace_file(out, encode_network(session.network()))  # last: it marks the run as finished
        checkpoint.unlink()
    for name, value in (facts | {"Network": str(out), "Report": str(report)}).items():
        print(f"{name}: {value}")


def _network_named(name_or_file: str) -> Network:
    if not isinstance(model := load_model(name_or_file), Network):
        raise InputError(f"{name_or_file} is no network; `taipan tune` fits classical parameters")
    return model


def _checked_width(width: int | None, first: Network | None) -> int:
    least = first.width if first else WIDTH_STEP
    if width is None:
        return first.width if first else DEFAULT_WIDTH
    if width % WIDTH_STEP or not least <= width <= MAX_WIDTH:
        raise InputError(f"--width must be a multiple of {WIDTH_STEP} from {least} to {MAX_WIDTH}")
    return width
