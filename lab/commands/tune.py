import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from eval import CLASSICAL
from eval.parameter_file import format_parameters, load_parameters
from lab.data.sources import (
    DataArgument,
    ResultsOption,
    Source,
    ViewpointOption,
    all_positions,
    labels_of,
    read_sources,
)
from lab.files import replace_file
from lab.jobs.start import physical_cores
from lab.outputs import Force, report_beside, require_within, require_writable
from lab.progress import warn
from lab.report.tuning import largest_changes, tuning_report
from lab.tuning.selection import chosen_terms
from lab.tuning.session import Tuning, TuningOutcome, TuningSettings

CHANGES_PRINTED = 5


def run(
    data: DataArgument,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The parameter file. The report goes beside it.")
    ],
    start: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="The parameters to start from.")
    ] = CLASSICAL,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUP", help="Tune just these groups or terms, adding those that are missing."
        ),
    ] = None,
    result_weight: Annotated[
        float, typer.Option(metavar="SHARE", help="Of the game's result, against the score.")
    ] = TuningSettings.result_weight,
    validation: Annotated[
        float, typer.Option(metavar="SHARE", help="Of the games, held out to tell when to stop.")
    ] = TuningSettings.validation,
    l2_strength: Annotated[
        float,
        typer.Option(
            "--l2",
            "--restraint",
            metavar="N",
            help="L2 regularisation: hold each weight at its start as N positions would.",
        ),
    ] = TuningSettings.l2_strength,
    scale: Annotated[
        float | None,
        typer.Option(metavar="CP", help="The sigmoid's scale. By default it is fitted."),
    ] = None,
    steps: Annotated[int, typer.Option(min=1, metavar="N", help="At most.")] = TuningSettings.steps,
    seed: Annotated[int, typer.Option(min=0, help="Fixes what is held out.")] = TuningSettings.seed,
    viewpoint: ViewpointOption = None,
    results: ResultsOption = None,
    force: Force = False,
) -> None:
    """Fit the evaluation's weights to labelled positions, and write a file for EvalFile.

    Example: taipan tune games.bin --start material --only material,pst --out tuned.toml
    """
    require_within("--result-weight", result_weight, 0, 1)
    require_within("--validation", validation, 0.001, 0.5)
    require_within("--l2 or --restraint", l2_strength, 0.001, 1e9)
    if scale is not None:
        require_within("--scale", scale, 10, 10_000)
    settings = TuningSettings(result_weight, validation, l2_strength, scale, steps, seed)
    parameters = load_parameters(start)
    terms = chosen_terms(parameters, only or ())
    for output in (out, report_beside(out, ".toml")):
        require_writable(output, force, inputs=[*data, Path(start)])

    sources = read_sources(data, viewpoint, results)
    positions = all_positions(sources)
    description = (
        f"Tuned from {Path(start).name} on {len(positions):,} positions "
        f"labelled by {labels_of(sources)}."
    )
    parameters = replace(parameters, description=description)
    with ThreadPoolExecutor(physical_cores()) as threads:
        tuning = Tuning(positions, parameters, terms, settings, threads)
        try:
            tuning.run()
        except KeyboardInterrupt:
            if (outcome := tuning.outcome()).best_step:
                print(
                    f"Stopped. To go on from here, use --start {out} and another --out",
                    file=sys.stderr,
                )
                _save(outcome, sources, out)
            raise
        _save(tuning.outcome(), sources, out)


def _save(outcome: TuningOutcome, sources: list[Source], out: Path) -> None:
    replace_file(out, format_parameters(outcome.tuned))
    data = [source.summary() for source in sources]
    report = report_beside(out, ".toml")
    replace_file(report, tuning_report(out.name, outcome, data))
    if not outcome.best_step:
        warn("nothing predicted the held-out positions better than the start; try more data")
    for name, value in outcome.facts.items():
        print(f"{name}: {value}")
    before, after = outcome.steps[0].validation_loss, outcome.validation_loss
    print(f"Validation loss: {before:.6f} before, {after:.6f} after")
    for change in largest_changes(outcome, CHANGES_PRINTED):
        print(f"  {change.name}, {change.phase}: {change.before} to {change.after}")
    print(f"Parameters: {out}\nReport: {report}")
