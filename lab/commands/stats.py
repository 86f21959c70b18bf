import re
from collections.abc import Iterable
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
from lab.outputs import Force, require_within, require_writable
from lab.progress import Progress, warn
from lab.report.match import MatchReport
from lab.stats.sprt import Model, Sprt
from lab.stats.summary import summarise, summarise_pairs
from lab.stats.tally import Tally
from lab.stats.terminal import print_summary

LONGEST_LIST = 400  # characters
HIGHEST_ANCHOR = 10_000
ANCHOR = re.compile(r"(.+)=\s*([-+]?\d+(?:\.\d*)?)\s*")
PAIR_COUNTS = re.compile(r"\[?\s*(\d{1,9}(?:[,\s]+\d{1,9}){4})\s*\]?")


def run(
    pgn: Annotated[
        list[Path] | None, typer.Argument(metavar="[PGN]...", help="PGN files or match folders.")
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
    anchor: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=ELO", help="Fix this engine's rating. May be repeated."),
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a report.")] = None,
    force: Force = False,
    json: arguments.Json = False,
) -> None:
    """Statistics and one rating list from any match PGN, or statistics of pair counts.

    Example: taipan stats run1 other.pgn --anchor "Glaurung 2.2=2800"
    """
    test = Sprt(*sprt, model, alpha, beta) if sprt else None
    if pgn and pairs is None:
        anchors, sources = _parse_anchors(anchor or []), _distinct(pgn)
        if html:
            require_writable(html, force, inputs=[it for path in pgn for it in _inputs(path)])
        saved = [MatchFolder(path).saved() for path in sources if path.is_dir()]
        settings = saved[0] if saved and len(sources) == 1 else {}
        tally = Tally(first=first)
        report = MatchReport(tally)
        _count_games(list(map(_pgn_file, sources)), tally, report if html else None)
        _require_players([first, *anchors] if first else anchors, tally)
        summary = summarise(tally, test or sprt_of(settings), anchors)
        if html:
            replace_file(html, report.html(summary, settings))
    elif pairs is not None and not (pgn or html or first or anchor):
        summary = summarise_pairs(_parse_pairs(pairs), test)
    else:
        raise InputError("give a PGN file, or else --pairs without --first, --anchor and --html")
    if json:
        print(summary.to_json(), end="")
    else:
        print_summary(summary)


def _inputs(pgn: Path) -> list[Path]:
    """List the file, or what a match folder holds besides its report."""
    return [file for file in pgn.iterdir() if file.suffix != ".html"] if pgn.is_dir() else [pgn]


def _pgn_file(source: Path) -> Path:
    return MatchFolder(source).journal_file if source.is_dir() else source


def _distinct(sources: list[Path]) -> list[Path]:
    """Leave out what is named twice, as its games would narrow the intervals for nothing."""
    by_file: dict[Path, Path] = {}
    for source in sources:
        if (file := _pgn_file(source).resolve()) in by_file:
            warn(f"{source} is named twice, and counts once")
        by_file.setdefault(file, source)
    return list(by_file.values())


def _count_games(paths: list[Path], tally: Tally, report: MatchReport | None) -> None:
    with Progress("Games") as progress:
        for path in paths:
            earlier = progress.done
            for game in read_games(path):
                (report or tally).add(game)
                progress.advance()
            skipped = ", ".join(f"{count:,} with {why}" for why, count in tally.skipped.items())
            if progress.done - earlier == tally.skipped.total():
                cause = f"{path}: no games to count" + (f" ({skipped})" if skipped else "")
                if path == paths[-1] and not tally.pairings:
                    raise InputError(cause)
                warn(cause)
            elif skipped:
                lines = " and ".join(f"line {line}" for line in tally.first_skipped.values())
                warn(f"{path}: games left out: {skipped}; the first at {lines}")
            tally.skipped.clear()
            tally.first_skipped.clear()
    tally.finish()


def _require_players(names: Iterable[str], tally: Tally) -> None:
    for name in names:
        if name not in tally.players:
            players = shorten(", ".join(map(repr, tally.players)), LONGEST_LIST)
            raise InputError(f"there is no game of {name}; the players are {players}")


def _parse_anchors(texts: list[str]) -> dict[str, float]:
    anchors: dict[str, float] = {}
    for text in texts:
        if not (found := ANCHOR.fullmatch(text)):
            raise InputError(f"--anchor needs NAME=ELO, as in Glaurung=2800; not {text!r}")
        name, elo = found[1].strip(), float(found[2])
        require_within("an anchor's rating", elo, -HIGHEST_ANCHOR, HIGHEST_ANCHOR)
        if anchors.setdefault(name, elo) != elo:
            raise InputError(f"--anchor gives {name} two ratings")
    return anchors


def _parse_pairs(text: str) -> list[int]:
    if not (found := PAIR_COUNTS.fullmatch(text.strip())):
        raise InputError(f"--pairs needs five whole numbers, as in 34,54,63,64,75; not {text!r}")
    return [int(count) for count in re.findall(r"\d+", found[1])]
