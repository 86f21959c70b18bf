import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from eval import NETWORK_NAME
from eval.choice import SHIPPED_NETWORK, load_network, network_path
from eval.network.file import Network, encode_network
from eval.network.shape import HEADS, MAX_KING_BUCKETS, MAX_WIDTH, WIDTH_STEP, KingLayout
from lab.compiling import load_kernel
from lab.data.sources import DataArgument, ResultsOption, ViewpointOption, read_sources
from lab.files import replace_file
from lab.jobs.start import physical_cores
from lab.locks import sole_writer
from lab.outputs import Force, report_beside, require_within, require_writable
from lab.report.training import training_report
from lab.resuming import weights_checksum
from lab.training.descent import Hyperparameters
from lab.training.kernel import TRAINING_KERNEL
from lab.training.king_buckets import layout_of, parent_buckets
from lab.training.session import Baseline, Recipe, Start, TrainingSession
from lab.training.state import saved_settings
from lab.training.weights import Shape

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
    king_buckets: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_KING_BUCKETS,
            metavar="N",
            help="Sets of hidden weights, by the king's square. By default 1, or as in --start.",
        ),
    ] = None,
    gates: Annotated[
        bool,
        typer.Option("--gates", help="Add the two gates to the output layer."),
    ] = False,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE", help="A network to compare with. By default --start, or nnue."
        ),
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="A network to go on from.")
    ] = None,
    epochs: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="N", help="Passes through the data.")
    ] = Hyperparameters.epochs,
    batch: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="Positions for each step.")
    ] = Hyperparameters.batch,
    rate: Annotated[
        float, typer.Option(metavar="X", help="The highest learning rate.")
    ] = Hyperparameters.rate,
    weight_decay: Annotated[
        float, typer.Option(metavar="X", help="Pulls weights toward 0.")
    ] = Hyperparameters.weight_decay,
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
    ] = Hyperparameters.seed,
    concurrency: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="Threads. By default one a core."),
    ] = None,
    viewpoint: ViewpointOption = None,
    results: ResultsOption = None,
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
    first = load_network(start) if start else None
    if first and not baseline:
        rival = Baseline("--start", first)
    else:
        rival = Baseline(baseline or NETWORK_NAME, load_network(baseline or NETWORK_NAME))
    inputs = [*data, *(Path(network) for network in (start, baseline) if network)]
    require_writable(out, force, inputs)
    checkpoint, report = out.with_name(f"{out.name}.checkpoint"), report_beside(out, ".nnue")
    require_writable(report, force or checkpoint.exists(), inputs)

    origin = Start(weights_checksum(first), first) if first else None
    if began := _begun_from_an_earlier_nnue(checkpoint, start):
        origin, first = Start(began["--start"], None), None  # the checkpoint has all the weights
        width = width or int(began["--width"])
        king_buckets = king_buckets or int(began.get("--king-buckets", 1))
        gates = gates or "--gates" in began
    heads = max(HEADS if gates else 1, first.heads if first else 1)
    shape = Shape(_checked_width(width, first), _checked_layout(king_buckets, first), heads)
    settings = Hyperparameters(epochs, batch, rate, weight_decay, seed)
    recipe = Recipe(shape, origin, result_weight, scale, validation, settings)

    with sole_writer(out, "train"):
        sources = read_sources(data, viewpoint, results)
        load_kernel(TRAINING_KERNEL)
        session = TrainingSession(sources, recipe, rival, checkpoint)
        try:
            speed = session.learn(concurrency or physical_cores())
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
        network = session.network()
        facts = session.figures(network) | {"Positions a second": f"{speed:,.0f}"}
        history, summaries = session.state.history, [it.summary() for it in session.sources]
        replace_file(
            report, training_report(out.name, history, facts | session.settings, summaries)
        )
        replace_file(out, encode_network(network))  # last: it marks the run as finished
        checkpoint.unlink()
    for name, value in (facts | {"Network": str(out), "Report": str(report)}).items():
        print(f"{name}: {value}")


def _begun_from_an_earlier_nnue(checkpoint: Path, start: str | None) -> dict[str, str]:
    """Return the run's settings, if an upgrade has replaced the `nnue` that it began from."""
    if not (start and network_path(start) == SHIPPED_NETWORK and checkpoint.exists()):
        return {}
    began, today = saved_settings(checkpoint), weights_checksum(load_network(start))
    return began if began.get("--start", today) != today else {}


def _checked_width(width: int | None, first: Network | None) -> int:
    if width is None:
        return first.width if first else DEFAULT_WIDTH
    if width % WIDTH_STEP or not 0 < width <= MAX_WIDTH:
        raise InputError(f"--width must be a multiple of {WIDTH_STEP}, up to {MAX_WIDTH}")
    return width


def _checked_layout(king_buckets: int | None, first: Network | None) -> KingLayout:
    if first and king_buckets in (None, first.king_buckets):
        return first.king_layout
    layout = layout_of(king_buckets or 1)
    if first and parent_buckets(layout, first.king_layout) is None:
        raise InputError(
            f"the {first.king_buckets} king buckets of --start cannot be split into {king_buckets}"
        )
    return layout
