from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import chess
import typer

from core.errors import InputError
from lab.analysis import wording
from lab.analysis.as_json import games_json, position_json
from lab.analysis.as_pgn import annotated_pgn
from lab.analysis.reading import read_playable
from lab.analysis.results import AnalysedGame, Analysis, ReadGame
from lab.analysis.runner import analyse_games, analyse_position
from lab.analysis.searching import Analyst
from lab.analysis.terminal import print_analysis
from lab.files import replace_file
from lab.formats.pgn import board_of_either_kind
from lab.jobs.start import start_workers
from lab.jobs.workers import Workers
from lab.match import arguments
from lab.match.entrants import admit, games_that_fit
from lab.match.rules import Rules
from lab.outputs import Force, require_writable
from lab.progress import note, warn
from lab.report.analysis import analysis_page
from lab.stats.terminal import printable
from lab.uci.limits import GoLimits
from lab.uci.spec import SELF, EngineSpec, parse_engine

# Nodes give the same result under any load. The time bounds other engines, whose nodes may be slow.
GAME_LIMITS = GoLimits(nodes=150_000, movetime=400)
POSITION_LIMITS = GoLimits(nodes=2_000_000, movetime=5000)
POSITION_LINES = 3


def run(
    pgn: Annotated[
        list[Path] | None, typer.Argument(metavar="[PGN]...", help="Files of games.")
    ] = None,
    fen: Annotated[
        str | None, typer.Option("--fen", metavar="FEN", help="Analyse this position instead.")
    ] = None,
    engine: arguments.Engine = SELF,
    movetime: arguments.Movetime = None,
    nodes: arguments.Nodes = None,
    depth: arguments.Depth = None,
    multipv: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="Best lines to find. By default 1, and 3 with --fen."),
    ] = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's games and mistakes.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the games as annotated PGN.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page with boards and exercises.")
    ] = None,
    force: Force = False,
    chess960: arguments.Chess960 = False,
    concurrency: arguments.Concurrency = None,
    timeout: arguments.Timeout = 600,
    scheduler: arguments.Scheduler = None,
    json: arguments.Json = False,
) -> None:
    """Find the mistakes in games, or the best lines of a position. `analyze` is the same.

    Example: taipan analyse games.pgn --out annotated.pgn --html analysis.html
    """
    if bool(pgn) == (fen is not None):
        raise InputError("give either a PGN file or --fen FEN")
    limits = GoLimits(None, movetime, nodes, depth)
    if fen is not None:
        if out or html or player:
            raise InputError("--out, --html and --player are for games, and not for --fen")
        board = board_of_either_kind(fen, chess960)
        spec = with_limits(parse_engine(engine), limits, POSITION_LIMITS)
        analyst = analyst_for(spec, multipv, timeout, board.chess960, POSITION_LINES)
        with start_workers(1, scheduler, spec.files.values()) as workers:
            show_position(board, analyst, workers, json)
        return
    assert pgn
    if out and html and out.resolve() == html.resolve():
        raise InputError(f"--out and --html both name {out}")
    for file in filter(None, (out, html)):
        require_writable(file, force, inputs=pgn)
    games = read_playable(pgn, chess960, player)
    spec = with_limits(parse_engine(engine), limits, GAME_LIMITS)
    analyst = analyst_for(spec, multipv, timeout, any(game.start.chess960 for game in games))
    if not scheduler:
        concurrency = concurrency or games_that_fit([spec], Rules())
    done: list[AnalysedGame] = []
    try:
        with start_workers(concurrency, scheduler, spec.files.values()) as workers:
            collect(games, analyst, workers, done)
    finally:
        if done:
            done.sort(key=lambda game: game.source.number)
            left = len(games) - len(done)
            analysis = Analysis(analyst.engine.name, str(spec.limits), done, left, player)
            deliver(analysis, out, html, json)


def with_limits(spec: EngineSpec, limits: GoLimits, default: GoLimits) -> EngineSpec:
    if spec.limits.clock:
        raise InputError("an analysis has no clock; use st=, nodes= or depth= in place of tc=")
    default = replace(default, movetime=None) if spec.program == SELF else default
    return replace(spec, limits=spec.limits.over(limits) or default)


def analyst_for(
    spec: EngineSpec, multipv: int | None, timeout: float, chess960: bool, usual_lines: int = 1
) -> Analyst:
    """Try the engine. It must offer the lines that the user asks for, but not the usual ones."""
    options = {name: it for name, it in spec.options.items() if name.lower() != "multipv"}
    own = next((it for name, it in spec.options.items() if name not in options), "")
    multipv = multipv or (int(own) if own.isdecimal() else None)
    if multipv and multipv > 1:
        options["MultiPV"] = str(multipv)
    (spec,) = admit([replace(spec, options=options)], Rules(chess960=chess960))
    return Analyst(spec, multipv or usual_lines, timeout)


def show_position(board: chess.Board, analyst: Analyst, workers: Workers, as_json: bool) -> None:
    lines, spec = analyse_position(board, analyst, workers), analyst.engine
    if as_json:
        print(position_json(board, lines, spec))
        return
    print(*wording.best_lines_text(board, lines), sep="\n")
    print(printable(f"Analysed by {spec.name} at {spec.limits}. Scores and chances are White's."))


def collect(
    games: Sequence[ReadGame], analyst: Analyst, workers: Workers, done: list[AnalysedGame]
) -> None:
    """Add each game to `done` as it is finished, so that Ctrl-C loses none of them."""
    for count, (game, result) in enumerate(analyse_games(games, analyst, workers), start=1):
        if isinstance(result, AnalysedGame):
            done.append(result)
            continue
        failure = f"{game.pgn.flaws.path}:{game.pgn.line}: {result}"
        if count == len(games) and not done:
            raise InputError(failure)
        warn(f"{failure}; the game is left out")


def deliver(analysis: Analysis, out: Path | None, html: Path | None, as_json: bool) -> None:
    if out:
        replace_file(out, annotated_pgn(analysis))
    if html:
        replace_file(html, analysis_page(analysis))
    if as_json:
        print(games_json(analysis))
    else:
        print_analysis(analysis)
    for file in filter(None, (out, html)):
        note(f"Wrote {file}")
