from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.jobs.start import start_workers
from lab.match import arguments
from lab.match.entrants import admit, games_that_fit
from lab.match.folder import MatchFolder
from lab.match.growth import in_saved_order, whole_request, with_joiners
from lab.match.openings import Openings
from lab.match.plan import MatchPlan
from lab.match.request import DEFAULT_SEED, MatchRequest
from lab.match.rules import DrawRule, ResignRule, Rules
from lab.match.runner import Match
from lab.match.syzygy import SyzygyRule
from lab.progress import warn
from lab.stats.sprt import Model, Sprt
from lab.stats.terminal import print_summary
from lab.uci.limits import GoLimits
from lab.watch.companion import watchable


def run(
    engines: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ENGINE]...",
            help="self, a program, or quoted words: cmd= arg= dir= name= option.NAME= tc= st= "
            "nodes= depth=",
        ),
    ] = None,
    *,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for games and results.")],
    each: Annotated[
        list[str] | None,
        typer.Option(metavar="WORDS", help="Words for every engine, such as option.Hash=64."),
    ] = None,
    tc: Annotated[
        str | None,
        typer.Option(metavar="CLOCK", help="As 60, 5+0.05 or 40/60. With no limit given, 5+0.05."),
    ] = None,
    movetime: arguments.Movetime = None,
    nodes: arguments.Nodes = None,
    depth: arguments.Depth = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=arguments.LARGEST,
            metavar="N",
            help="For each pairing: 100, or until the SPRT decides.",
        ),
    ] = None,
    openings: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="EPD or PGN, or none. By default, Taipan's own."),
    ] = None,
    plies: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Cut each opening to this length.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Fixes the order of the openings. By default 1.")
    ] = None,
    concurrency: arguments.Concurrency = None,
    sprt: arguments.SprtBounds = None,
    model: arguments.SprtModel = Model.NORMALIZED,
    alpha: arguments.Alpha = 0.05,
    beta: arguments.Beta = 0.05,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the first engine against each other one.")
    ] = False,
    chess960: arguments.Chess960 = False,
    ponder: Annotated[
        bool, typer.Option("--ponder", help="Ponder: think on the other's time.")
    ] = False,
    log: Annotated[bool, typer.Option("--log", help="Keep each engine's dialogue.")] = False,
    resign: Annotated[bool, typer.Option("--resign", help="As --resign-at 600 3.")] = False,
    resign_at: Annotated[
        tuple[int, int] | None,
        typer.Option(
            metavar="CP MOVES",
            help="Adjudicate a loss for an engine that is so far behind for so long.",
        ),
    ] = None,
    draw: Annotated[bool, typer.Option("--draw", help="As --draw-at 20 8 34.")] = False,
    draw_at: Annotated[
        tuple[int, int, int] | None,
        typer.Option(
            metavar="CP MOVES AFTER",
            help="Adjudicate a draw when so level for so long, after a move.",
        ),
    ] = None,
    syzygy: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Adjudicate the endings that these tables hold."),
    ] = None,
    syzygy_pieces: Annotated[
        int | None, typer.Option(min=3, max=7, help="Ask the tables only up to so many pieces.")
    ] = None,
    margin: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10**9,
            metavar="MS",
            help="How late a move may be: 0 on a clock, 100 at a fixed time.",
        ),
    ] = None,
    timeout: arguments.Timeout = 60,
    scheduler: arguments.Scheduler = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Serve a live page, and print its address.")
    ] = False,
) -> None:
    """Play engines against each other. --out DIR alone goes on, and another engine joins there.

    Example: taipan match self "cmd=stockfish nodes=2000" --tc 5+0.05 --games 200 --out run1
    """
    for option, values in (("--resign-at", resign_at), ("--draw-at", draw_at)):
        if values and (min(values) < 0 or values[1] < 1):
            raise InputError(f"{option} needs numbers from 0, and at least 1 for MOVES")
    if syzygy_pieces and syzygy is None:
        raise InputError("--syzygy-pieces needs --syzygy FOLDER")
    rules = Rules(
        chess960=chess960,
        ponder=ponder,
        resign=ResignRule(*resign_at or ()) if resign or resign_at else None,
        draw=DrawRule(*draw_at or ()) if draw or draw_at else None,
        syzygy=None if syzygy is None else SyzygyRule.found_in(syzygy, syzygy_pieces),
        margin=margin,
        timeout=timeout,
        log=log,
    )
    typed = MatchRequest(
        each=" ".join(each or []),
        limits=GoLimits.parse(tc, movetime, nodes, depth),
        games=_whole_pairs(games) if games else None,
        openings=openings,
        plies=plies,
        seed=seed,
        gauntlet=gauntlet,
        sprt=Sprt(*sprt, model, alpha, beta) if sprt else None,
        rules=rules,
    )
    folder = MatchFolder(out)
    request = whole_request(typed, engines or [], folder)
    _play(request, _plan(request, folder), folder, concurrency, scheduler, watch)


def _plan(request: MatchRequest, folder: MatchFolder) -> MatchPlan:
    if request.sprt and len(request.engines) > 2:
        raise InputError("--sprt compares exactly two engines")
    rules, seed = request.rules, DEFAULT_SEED if request.seed is None else request.seed
    starts = Openings(request.openings, seed, rules.chess960, request.plies)
    starts.check((request.games or 0) // 2)
    have_played = folder.saved_names() if folder.settings_played_under() else []
    engines = in_saved_order(admit(request.engines, rules, have_played), request.gauntlet, folder)
    return MatchPlan(engines, starts, seed, rules, request.games, request.gauntlet, request.sprt)


def _whole_pairs(games: int) -> int:
    if games % 2:
        warn(f"games come in pairs, so {games + 1} will be played")
    return games + games % 2


def _play(
    request: MatchRequest,
    plan: MatchPlan,
    folder: MatchFolder,
    concurrency: int | None,
    scheduler: str | None,
    watch: bool,
) -> None:
    if not scheduler:
        fitting = games_that_fit(plan.engines, plan.rules)
        concurrency = concurrency or fitting
        if concurrency > fitting and any(spec.limits.timed for spec in plan.engines):
            warn(f"the cores here suffice for {fitting} at once; engines may lose on time")
    files = [file for spec in plan.engines for file in spec.files.values()]
    programs, sources = plan.program_checksums(), request.sources(plan.engines)
    with (
        folder.claimed(
            plan.settings(), [request.openings, *files], programs=programs, sources=sources
        ),
        ExitStack() as stack,
    ):
        first_programs = programs | folder.saved("programs")
        for name, _ in sorted(programs.items() - first_programs.items()):
            warn(f"the program of {name} has changed since this match began")
        plan = with_joiners(plan, folder)
        match = Match(plan, folder)
        folder.save_settings(plan.settings(), programs=first_programs, sources=sources)
        stack.enter_context(watchable(folder.path, serve=watch))
        try:
            if not match.finished:
                with start_workers(concurrency, scheduler, files) as workers:
                    match.play(workers)
        except KeyboardInterrupt:
            print_summary(match.write_results())
            raise
        except (InputError, OSError):
            match.write_results()
            raise
        print_summary(match.write_results())
        print(f"Report: {folder.report_file}")
