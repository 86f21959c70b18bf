import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from core.errors import InputError
from eval.choice import load_model
from eval.network.file import Network, encode_network
from eval.network.shape import CENTIPAWNS_PER_LOGIT, MAX_WIDTH, WIDTH_STEP
from lab.data.sources import DataArgument, Source, ViewpointOption, labels_of, read_sources
from lab.files import replace_file
from lab.jobs.start import physical_cores
from lab.outputs import Force, report_beside, require_within, require_writable
from lab.progress import Progress, warn
from lab.report.training import training_report
from lab.resuming import checksum, weights_checksum
from lab.training.descent import Descent, Schedule, mean_loss, predict
from lab.training.examples import Examples, label_scale, split
from lab.training.state import State
from lab.training.weights import first_weights, quantised

DEFAULT_WIDTH = 256
FINGERPRINT_POSITIONS = 1000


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
    ] = Schedule.epochs,
    batch: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="Positions for each step.")
    ] = Schedule.batch,
    rate: Annotated[
        float, typer.Option(metavar="X", help="The highest learning rate.")
    ] = Schedule.rate,
    weight_decay: Annotated[
        float, typer.Option(metavar="X", help="Pulls weights toward 0.")
    ] = Schedule.weight_decay,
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
    ] = Schedule.seed,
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
    width = _checked_width(width, first)
    require_writable(out, force)
    checkpoint, report = out.with_name(f"{out.name}.checkpoint"), report_beside(out, ".nnue")
    require_writable(report, force or checkpoint.exists())

    sources = read_sources(data, viewpoint)
    scales = [scale or label_scale(source.positions) for source in sources]
    if len(set(scales)) > 1:
        listed = ", ".join(f"{it:.0f}" for it in scales)
        warn(f"the files get the scales {listed}; if one engine scored them all, give --scale")
    training, held_out = split([it.positions for it in sources], validation, scales, result_weight)
    schedule = Schedule(epochs, batch, rate, weight_decay, seed)
    options = asdict(schedule) | {
        "width": width,
        "start": first and weights_checksum(first),
        "result_weight": result_weight,
        "scale": ", ".join(f"{it:.0f}" for it in scales),
        "validation": validation,
    }
    settings = {
        f"--{name.replace('_', '-')}": str(it) for name, it in options.items() if it is not None
    }
    identity = settings | {"the data": _fingerprint(sources)}
    state = State(first_weights(width, seed, first))
    if checkpoint.exists():
        state.restore(checkpoint, identity)

    threads, began = concurrency or physical_cores(), time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        descent = Descent(state, training, schedule, pool, threads)
        resumed_at = descent.positions_learnt
        try:
            with Progress("Positions", epochs * len(training), resumed_at) as progress:
                for measured in descent.run(held_out):
                    if measured:
                        state.save(checkpoint, identity)
                        progress.note = f"validation loss {measured.validation_loss:.6f}"
                    progress.advance(descent.positions_learnt - progress.done)
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from the last checkpoint.", file=sys.stderr)
            raise
    speed = (descent.positions_learnt - resumed_at) / (time.perf_counter() - began)

    description = f"Trained on {len(training):,} positions labelled by {labels_of(sources)}."
    if first:
        description += f" It started from a network described as: {first.description}"
    network = replace(quantised(state.weights), description=description)
    facts = _figures(state, network, held_out) | {"Positions a second": f"{speed:,.0f}"}
    summaries = [source.summary() for source in sources]
    replace_file(report, training_report(out.name, state.course, facts | settings, summaries))
    replace_file(out, encode_network(network))  # last, as it marks the run as finished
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


def _fingerprint(sources: list[Source]) -> str:
    files = [source.positions for source in sources]
    sample = b"".join(it[:: len(it) // FINGERPRINT_POSITIONS + 1].tobytes() for it in files)
    return f"{sum(map(len, files)):,} positions with {checksum(sample)}"


def _figures(state: State, network: Network, held_out: Examples) -> dict[str, str]:
    exact, targets = predict(state.weights, held_out)
    rounded, _ = predict(first_weights(network.width, 0, network), held_out)
    errors = CENTIPAWNS_PER_LOGIT * np.abs(rounded - exact)
    return {
        "Training loss": f"{state.course[-1].training_loss:.6f}",
        "Validation loss": f"{mean_loss(exact, targets):.6f}",
        "Validation loss, quantised": f"{mean_loss(rounded, targets):.6f}",
        "Error of quantising": f"{errors.mean():.1f} centipawns, at most {errors.max():.0f}",
    }
