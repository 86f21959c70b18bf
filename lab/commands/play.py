import io
import random
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import chess
import typer
from rich.console import Console

from core.fen import board_from_fen
from engine import Engine, Limits
from engine.search.scores import MAX_DEPTH
from engine.strength import HIGHEST_ELO, LOWEST_ELO
from eval import DEFAULT_EVALUATION, EVALUATIONS
from lab.compiling import load_kernel
from lab.play.dialogue import PlayDialogue
from lab.play.scoresheet import Scoresheet, claim_file

DEFAULT_MOVETIME_MS = 1000


class Side(StrEnum):
    WHITE = "white"
    BLACK = "black"
    RANDOM = "random"


def run(
    colour: Annotated[
        Side | None,
        typer.Option(
            "--colour", "--color", case_sensitive=False, help="Yours. By default, the side to move."
        ),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_DEPTH, metavar="N", help="Plies that Taipan looks ahead."),
    ] = None,
    movetime: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="MS", help="Its time a move. With no limit, 1000."),
    ] = None,
    elo: Annotated[
        int | None,
        typer.Option(
            min=LOWEST_ELO,
            max=HIGHEST_ELO,
            metavar="N",
            help="Its rating. Hints stay at full strength.",
        ),
    ] = None,
    fen: Annotated[
        str, typer.Option(show_default=False, help="Start from this position.")
    ] = chess.STARTING_FEN,
    evaluation: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help=f"{', '.join(EVALUATIONS)}, or a file.")
    ] = DEFAULT_EVALUATION,
    pgn: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file for the game. By default, named by date."),
    ] = None,
    letters: Annotated[
        bool, typer.Option("--letters", help="Draw the board in plain letters.")
    ] = False,
) -> None:
    """Play a game against Taipan in the terminal. It is saved as PGN after every move.

    Example: taipan play --colour black --elo 1200
    """
    board, engine = board_from_fen(fen), Engine(evaluation=evaluation.strip())
    opponent = engine
    if elo is not None:
        opponent = Engine()
        opponent.set_strength(elo, seed=random.getrandbits(32))  # so that no two games are alike
    player = board.turn if colour is None else colour == Side.WHITE
    if colour == Side.RANDOM:
        player = random.choice(chess.COLORS)
    limits = Limits(depth=depth, movetime_ms=movetime or (None if depth else DEFAULT_MOVETIME_MS))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is a typing error like any other
    console = Console()
    in_colour = not letters and can_draw_figures(console)
    load_kernel()
    sheet = Scoresheet(board, player, claim_file(pgn), elo)
    PlayDialogue(sheet, opponent, engine, limits, console, in_colour).run()


def can_draw_figures(console: Console) -> bool:
    has_colours = console.color_system in ("256", "truecolor") and not console.no_color
    return has_colours and console.encoding.startswith("utf")
