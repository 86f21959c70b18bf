from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.books.from_games import MoveTally
from lab.books.polyglot import book_bytes
from lab.files import replace_file
from lab.formats.pgn import read_games
from lab.formats.skips import Skips
from lab.outputs import Force, require_writable
from lab.progress import Progress, warn


def run(
    files: Annotated[list[Path], typer.Argument(metavar="PGN...", help="Games, also compressed.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The book to write.")],
    plies: Annotated[int, typer.Option(min=1, help="How much of each game to take.")] = 24,
    min_games: Annotated[int, typer.Option(min=1, help="Leave out moves played less often.")] = 1,
    force: Force = False,
) -> None:
    """Build a Polyglot opening book. A move's weight is two for each win and one for each draw.

    Example: taipan book games.pgn --min-games 3 --out mine.bin
    """
    require_writable(out, force, inputs=files)
    for file in files:
        if not file.exists():  # before the others have been read for an hour
            raise InputError(f"{file}: no such file")

    tally, all_skips = MoveTally(plies), [Skips(file, "games skipped") for file in files]
    with Progress("games") as progress:
        try:
            for file, skips in zip(files, all_skips, strict=True):
                counted = progress.done
                for game in read_games(file):
                    try:
                        tally.add(game)
                        progress.advance()
                    except ValueError as error:
                        skips.add(game.line, error)
                if progress.done == counted and not skips.count and len(files) > 1:
                    warn(f"{file}: no games")
        except KeyboardInterrupt:
            partial = out.with_stem(f"{out.stem}-first-{progress.done}")
            if (weights := tally.weights(min_games)) and not partial.exists():
                replace_file(partial, book_bytes(weights))
                warn(f"interrupted; the book of the first {progress.done:,} games is {partial}")
            raise
    if not progress.done:
        raise max(all_skips, key=lambda skips: skips.count).refusal("no games")
    for skips in all_skips:
        skips.warn()
    if not (weights := tally.weights(min_games)):
        raise InputError(f"no move scored and was played in at least {min_games} games")
    replace_file(out, book_bytes(weights))
    print(f"Wrote {out}: {len(weights):,} moves from {progress.done:,} games")
