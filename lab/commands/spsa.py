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
from lab.resuming import refuse_unless_begun, with_former_clock
from lab.spsa.folder import SpsaFolder
from lab.spsa.parameter_file import read_spsa_parameters
from lab.spsa.parameters import (
    LINE_FORM,
    Parameter,
    numeric_options,
    own_tunables,
    require_accepted,
    select,
)
from lab.spsa.runner import Spsa, SpsaPlan
from lab.spsa.schedule import Schedule
from lab.uci.client import EngineClient
from lab.uci.limits import GoLimits, TimeControl
from lab.uci.spec import SELF, EngineSpec, parse_engine
from lab.uci.trial import lacking_limit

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
            help=f"Lines of {LINE_FORM}. By default, the engine's, as --list prints them.",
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
    spec = parse_engine(engine)
    if parameter_file:
        offered = read_spsa_parameters(parameter_file)
    else:
        offered = _default_parameters(spec, out, are_chosen=show_list or bool(only))
    parameters = select(offered, only or ())
    if show_list:
        print("\n".join(parameter.line() for parameter in parameters))
        return
    if out is None:
        raise InputError("give --out DIR, or --list to see the parameters")
    folder = SpsaFolder(out)
    played = folder.settings_played_under()
    spec = with_former_clock(spec, had_clock=played.get("limit", "").startswith("tc "))
    spec = spec.with_limits(GoLimits.parse(tc, movetime, nodes, depth), DEFAULT_LIMITS)
    rules = Rules(
        resign=ResignRule() if resign else None, draw=DrawRule() if draw else None, timeout=timeout
    )
    starts = Openings(openings, seed)
    starts.check(iterations * pairs)
    _try_engine(spec, parameters, has_begun=bool(played))
    plan = SpsaPlan(spec, Schedule(parameters, iterations, seed), pairs, starts, rules)
    _play(plan, folder, [parameter_file, openings], concurrency, scheduler)


def _default_parameters(spec: EngineSpec, out: Path | None, are_chosen: bool) -> list[Parameter]:
    """Return what can be tuned. Another engine's options include Hash, so some must be chosen."""
    if spec.program != SELF:
        with EngineClient(spec) as engine:
            if not engine.is_taipan and are_chosen:
                return numeric_options(engine)
            if not engine.is_taipan:
                how = "with --only NAME or --parameters FILE; --list shows them"
                raise InputError(f"say which options of {engine.name} to tune, {how}")
    # A run keeps the parameters that it began with, as an upgrade adds tunables and moves defaults.
    played = SpsaFolder(out).played_parameters() if out else []
    return played if played and not are_chosen else [*played, *own_tunables(besides=played)]


def _try_engine(spec: EngineSpec, parameters: list[Parameter], has_begun: bool) -> None:
    for parameter in parameters:
        if parameter.name.lower() in map(str.lower, spec.options):
            raise InputError(f"{parameter.name} is tuned, so its start belongs in --parameters")
    with EngineClient(spec) as engine:
        require_accepted(parameters, engine)
        refuse_unless_begun(lacking_limit(engine, spec), has_begun)


def _play(
    plan: SpsaPlan,
    folder: SpsaFolder,
    inputs: list[str | Path | None],
    concurrency: int | None,
    scheduler: str | None,
) -> None:
    if not scheduler:
        concurrency = concurrency or games_that_fit([plan.engine], plan.rules)
    with folder.claimed(plan.settings(), [*inputs, *plan.engine.files.values()]):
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
    # OpenBench takes a last newline for the start of a malformed line.
    replace_file(folder.result_file, "\n".join(each.line(value) for each, value in ends))
    replace_file(folder.report_file, spsa_report(plan, done))
    print(f"After {len(done):,} of {plan.schedule.iterations:,} iterations:")
    for each, value in ends:
        print(f"  {each.name}: {each.option_value(each.start)} to {each.option_value(value)}")
    print(f"Parameters: {folder.result_file}\nReport: {folder.report_file}")
