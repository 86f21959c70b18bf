import re
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from core.fen import shorten
from lab.files import replace_file
from lab.formats.pgn import read_games
from lab.match import arguments
from lab.match.folder import MatchFolder
from lab.match.plan import sprt_of
from lab.outputs import Force, require_writable
from lab.progress import Progress, warn
from lab.report.match import MatchReport
from lab.stats.sprt import Model, Sprt
from lab.stats.summary import summarise, summarise_pairs
from lab.stats.tally import Tally
from lab.stats.terminal import print_summary

LONGEST_LIST = 400  # characters
PAIR_COUNTS = re.compile(r"\[?\s*(\d{1,9}(?:[,\s]+\d{1,9}){4})\s*\]?")


def run(
    pgn: Annotated[
        Path | None, typer.Argument(metavar="[PGN]", help="A PGN file or a match folder.")
    ] = None,
    pairs: Annotated[
        str | None,
        typer.Option(metavar="A,B,C,D,E", help="Counts of pairs: LL, LD, DD+WL, WD, WW."),
    ] = None,
    sprt: arguments.SprtBounds = None,
    model: arguments.SprtModel = Model.NORMALIZED,
    alpha: arguments.Alpha = 0.05,
    beta: arguments.Beta = 0.05,
    first: Annotated[
        str | None, typer.Option(metavar="NAME", help="Give the figures from this engine's side.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report.")] = None,
    force: Force = False,
    json: arguments.Json = False,
) -> None:
    """Statistics of any match PGN, or of pair counts.

    Example: taipan stats run1/games.pgn --sprt 0 5
    """
    test = Sprt(*sprt, model, alpha, beta) if sprt else None
    if pgn and pairs is None:
        if html:
            require_writable(html, force, inputs=_inputs(pgn))
        settings = {}
        if pgn.is_dir():
            settings = MatchFolder(pgn).saved()
            pgn = MatchFolder(pgn).journal_file
            test = test or sprt_of(settings)
        tally = Tally(first=first)
        report = MatchReport(tally)
        _count_games(pgn, tally, report if html else None)
        if first and first not in tally.players:
            names = shorten(", ".join(map(repr, tally.players)), LONGEST_LIST)
            raise InputError(f"{pgn}: no game of {first}; its players are {names}")
        summary = summarise(tally, test)
        if html:
            replace_file(html, report.html(summary, settings))
    elif pairs is not None and not (pgn or html or first):
        summary = summarise_pairs(_parse_pairs(pairs), test)
    else:
        raise InputError("give a PGN file, or else --pairs without --first and --html")
    if json:
        print(summary.to_json(), end="")
    else:
        print_summary(summary)


def _inputs(pgn: Path) -> list[Path]:
    """List the file, or what a match folder holds besides its report."""
    return [file for file in pgn.iterdir() if file.suffix != ".html"] if pgn.is_dir() else [pgn]


def _count_games(path: Path, tally: Tally, report: MatchReport | None) -> None:
    with Progress("Games") as progress:
        for game in read_games(path):
            (report or tally).add(game)
            progress.advance()
    tally.finish()
    skipped = ", ".join(f"{count:,} with {reason}" for reason, count in tally.skipped.items())
    if not tally.pairings:
        raise InputError(f"{path}: no games to count" + (f" ({skipped})" if skipped else ""))
    if skipped:
        lines = " and ".join(f"line {line}" for line in tally.first_skipped.values())
        warn(f"{path}: games left out: {skipped}; the first at {lines}")


def _parse_pairs(text: str) -> list[int]:
    if not (found := PAIR_COUNTS.fullmatch(text.strip())):
        raise InputError(f"--pairs needs five whole numbers, as in 34,54,63,64,75; not {text!r}")
    return [int(count) for count in re.findall(r"\d+", found[1])]
