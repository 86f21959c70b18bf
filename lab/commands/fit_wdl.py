from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from eval import CLASSICAL
from eval.choice import Model, encode_model, load_model
from eval.network.file import Network
from eval.wdl import WdlModel
from lab.data.sources import (
    DataArgument,
    ResultsOption,
    Source,
    ViewpointOption,
    all_positions,
    read_sources,
)
from lab.files import replace_file
from lab.outputs import Force, require_writable
from lab.progress import warn
from lab.resuming import weights_checksum
from lab.tuning.wdl import Observations


def run(
    data: DataArgument,
    evaluation: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="The evaluation that scored the games.")
    ] = CLASSICAL,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write that evaluation with the model, for EvalFile."),
    ] = None,
    viewpoint: ViewpointOption = None,
    results: ResultsOption = None,
    force: Force = False,
) -> None:
    """Fit the chances of a win, a draw and a loss that UCI_ShowWDL gives for a score.

    Example: taipan fit-wdl selfplay.bin --evaluation tuned.toml --out with-wdl.toml
    """
    scorer = load_model(evaluation)
    if out:
        require_writable(out, force, inputs=[*data, Path(evaluation)])
    sources = read_sources(data, viewpoint, results)
    if out:
        for source in sources:
            _refuse_other_scores(source, scorer, evaluation)
    observations = Observations(all_positions(sources))
    model = observations.fit()
    _print_fit(model, observations)
    if out:
        replace_file(out, encode_model(replace(scorer, wdl=model)))
        print(f"{'Network' if isinstance(scorer, Network) else 'Parameters'}: {out}")


def _refuse_other_scores(source: Source, scorer: Model, name: str) -> None:
    """Refuse data that another evaluation scored. A file not from datagen is taken on trust."""
    settings, own = source.header.settings, weights_checksum(scorer)
    is_taipan = settings.get("engine", "Taipan").startswith("Taipan")
    if not is_taipan or settings.get("--evaluation", own) != own:
        raise InputError(
            f"{source.path} was scored by {source.header.labels}, not with the weights of {name}; "
            f"make games with `taipan datagen --evaluation {name}`"
        )
    if "engine" in settings and "--evaluation" not in settings:
        warn(f"{source.path} was made with --engine, so it cannot tell whether {name} scored it")


def _print_fit(model: WdlModel, observations: Observations) -> None:
    print("[wdl]  # for a bare board and for a full one")
    print(f"midpoint = {[round(value) for value in model.midpoint]}")
    print(f"spread = {[round(value) for value in model.spread]}")
    print(f"\n{'Score':>11}{'Positions':>11}{'Won, drawn, lost %':>21}{'By the model':>16}")
    for band in observations.bands(model):
        observed, predicted = (
            "".join(f"{100 * share:4.0f}" for share in shares)
            for shares in (band.observed, band.predicted)
        )
        print(f"{band.low:>3} to {band.high:>4}{band.positions:>11,}{observed:>21}{predicted:>16}")
    print(f"Log loss: {observations.log_loss(model):.4f}")
