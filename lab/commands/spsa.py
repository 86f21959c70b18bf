from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.files import replace_file
from lab.jobs.start import start_workers
from lab.match import arguments
from lab.match.entrants import games_that_fit
from lab.match.openings import Openings
from lab.match.rules import DrawRule, ResignRule, Rules
from lab.report.spsa import spsa_report
from lab.spsa.folder import SpsaFolder
from lab.spsa.parameters import (
    LINE_FORM,
    Parameter,
    own_tunables,
    read_parameters,
    require_accepted,
    select,
)
from lab.spsa.runner import Spsa, SpsaPlan
from lab.spsa.schedule import Schedule
from lab.uci.client import EngineClient
from lab.uci.limits import GoLimits, TimeControl
from lab.uci.spec import SELF, EngineSpec, parse_engine

DEFAULT_LIMITS = GoLimits(TimeControl(1, 0.01))


def run(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for progress and results.")
    ] = None,
    parameter_file: Annotated[
        Path | None,
        typer.Option(
            "--parameters",
            metavar="FILE",
            help=f"Lines of {LINE_FORM}. By default, Taipan's search constants.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Tune just these of the parameters.")
    ] = None,
    show_list: Annotated[
        bool, typer.Option("--list", help="Print the parameters' lines, and play nothing.")
    ] = False,
    engine: Annotated[
        str, typer.Option("--engine", metavar="ENGINE", help="The engine, as for a match.")
    ] = SELF,
    iterations: Annotated[
        int, typer.Option(min=1, max=10**7, metavar="N", help="How many; it shapes the steps.")
    ] = 1000,
    pairs: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="Game pairs in each iteration.")
    ] = 1,
    tc: Annotated[
        str | None, typer.Option(metavar="CLOCK", help="As 5+0.05. With no limit given, 1+0.01.")
    ] = None,
    movetime: arguments.Movetime = None,
    nodes: arguments.Nodes = None,
    depth: arguments.Depth = None,
    openings: Annotated[
        str | None, typer.Option(metavar="FILE", help="As for a match. By default, Taipan's own.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the openings and the perturbations.")] = 1,
    resign: Annotated[
        bool, typer.Option("--resign", help="Adjudicate games that are lost.")
    ] = False,
    draw: Annotated[bool, typer.Option("--draw", help="Adjudicate games that stay level.")] = False,
    concurrency: arguments.Concurrency = None,
    timeout: arguments.Timeout = 60,
    scheduler: arguments.Scheduler = None,
) -> None:
    """Tune numeric UCI options by SPSA. The same command again goes on where it stopped.

    Example: taipan spsa --only aspiration_window --iterations 2000 --tc 1+0.01 --out spsa1
    """
    saved_names = SpsaFolder(out).saved_names() if out else []
    offered = read_parameters(parameter_file) if parameter_file else own_tunables(saved_names)
    parameters = select(offered, only or ())
    if show_list:
        print("\n".join(parameter.line() for parameter in parameters))
        return
    if out is None:
        raise InputError("give --out DIR, or --list to see the parameters")
    spec = parse_engine(engine)
    general = GoLimits(TimeControl.parse(tc) if tc else None, movetime, nodes, depth)
    spec = replace(spec, limits=spec.limits.over(general) or DEFAULT_LIMITS)
    rules = Rules(
        resign=ResignRule() if resign else None, draw=DrawRule() if draw else None, timeout=timeout
    )
    starts = Openings(openings, seed)
    starts.check(iterations * pairs)
    _try_engine(spec, parameters, are_taipans=parameter_file is None)
    plan = SpsaPlan(spec, Schedule(parameters, iterations, seed), pairs, starts, rules)
    _play(plan, SpsaFolder(out), concurrency, scheduler)


def _try_engine(spec: EngineSpec, parameters: list[Parameter], are_taipans: bool) -> None:
    for parameter in parameters:
        if parameter.name.lower() in map(str.lower, spec.options):
            raise InputError(f"{parameter.name} is tuned, so its start belongs in --parameters")
    with EngineClient(spec) as engine:
        if are_taipans and not engine.is_taipan:
            raise InputError(f"say which options of {engine.name} to tune, with --parameters FILE")
        require_accepted(parameters, engine)


def _play(
    plan: SpsaPlan, folder: SpsaFolder, concurrency: int | None, scheduler: str | None
) -> None:
    if not scheduler:
        concurrency = concurrency or games_that_fit([plan.engine], plan.rules)
    with folder.claimed(plan.settings()):
        spsa = Spsa(plan, folder)
        try:
            if spsa.remaining:
                with start_workers(concurrency, scheduler, plan.engine.files.values()) as workers:
                    spsa.play(workers)
        finally:
            _write_results(plan, folder)


def _write_results(plan: SpsaPlan, folder: SpsaFolder) -> None:
    """Write the results from the journal, as Ctrl-C can fall between counting and saving."""
    parameters = plan.schedule.parameters
    if not (done := list(folder.saved_iterations())):
        return
    ends = list(zip(parameters, done[-1].values, strict=True))
    replace_file(folder.result_file, "".join(f"{each.line(value)}\n" for each, value in ends))
    replace_file(folder.report_file, spsa_report(plan, done))
    print(f"After {len(done):,} of {plan.schedule.iterations:,} iterations:")
    for each, value in ends:
        print(f"  {each.name}: {each.option_value(each.start)} to {each.option_value(value)}")
    print(f"Parameters: {folder.result_file}\nReport: {folder.report_file}")
