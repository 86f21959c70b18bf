import io
import random
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import chess
import typer
from rich.console import Console

from core.errors import InputError
from core.fen import board_from_fen
from engine import Engine
from engine.search.scores import MAX_DEPTH
from engine.strength import HIGHEST_ELO, LOWEST_ELO
from eval import DEFAULT_EVALUATION, EVALUATIONS
from lab.compiling import load_kernel
from lab.play.clock import ChessClock
from lab.play.dialogue import PlayDialogue
from lab.play.opponent import Opponent
from lab.play.saved_game import SavedGame, read_saved_game
from lab.play.scoresheet import Scoresheet, Terms, claim_file
from lab.uci.limits import GoLimits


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
    tc: Annotated[
        str | None,
        typer.Option(
            "--tc",
            "--clock",
            metavar="CLOCK",
            help="Each side's time, in seconds: 300+3 and 5:00+3 are the same.",
        ),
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
    fen: Annotated[str | None, typer.Option(help="Start from this position.")] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with the last game of this PGN file.")
    ] = None,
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
    flip: Annotated[bool, typer.Option("--flip", help="Put your side at the top.")] = False,
    no_resign: Annotated[
        bool, typer.Option("--no-resign", help="Have Taipan play on until mate.")
    ] = False,
) -> None:
    """Play a game against Taipan in the terminal. It is saved as PGN after every move.

    Example: taipan play --colour black --elo 1200 --tc 10:00+5
    """
    game, engine = game_to_play(fen, resume), Engine(evaluation=evaluation.strip())
    terms = replace(game.terms, elo=elo or game.terms.elo)
    if colour:
        is_white = random.choice(chess.COLORS) if colour == Side.RANDOM else colour == Side.WHITE
        terms = replace(terms, player=is_white)
    if depth or movetime:
        terms = replace(terms, depth=depth, movetime=movetime)
    clock = game.clock if tc is None else fresh_clock(tc, plies=len(game.board.move_stack))
    opponent = Opponent(engine, terms, may_resign=not no_resign)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is a typing error like any other
    console = Console()
    in_colour = not letters and can_draw_figures(console)
    load_kernel()
    sheet = Scoresheet(game.board, terms, claim_file(pgn), clock)
    PlayDialogue(sheet, opponent, console, in_colour, flip).run()


def game_to_play(fen: str | None, resume: Path | None) -> SavedGame:
    if resume and fen is not None:
        raise InputError("give --fen or --resume, not both")
    if resume:
        return read_saved_game(resume)
    board = chess.Board() if fen is None else board_from_fen(fen)
    return SavedGame(board, Terms(board.turn))


def fresh_clock(tc: str, plies: int) -> ChessClock | None:
    """Give both sides their full time after so many plies. `inf` is no clock."""
    if not (control := GoLimits.parse(tc, None, None, None).clock):
        return None
    return ChessClock(control, [ChessClock(control).movers_seconds()] * plies)


def can_draw_figures(console: Console) -> bool:
    has_colours = console.color_system in ("256", "truecolor") and not console.no_color
    return has_colours and console.encoding.startswith("utf")
