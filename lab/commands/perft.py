from typing import Annotated

import chess
import typer

from core.convert import position_of, to_chess_move
from core.fen import board_from_fen
from core.perft import MAX_PERFT_DEPTH, leaves_by_move
from lab.compiling import load_kernel
from lab.progress import Progress


def run(
    depth: Annotated[int, typer.Argument(min=0, max=MAX_PERFT_DEPTH, help="In plies.")],
    fen: Annotated[str, typer.Option(help="The position.")] = chess.STARTING_FEN,
    chess960: Annotated[bool, typer.Option("--chess960", help="Castle as in Chess960.")] = False,
    divide: Annotated[bool, typer.Option("--divide", help="Show each move's count.")] = False,
) -> None:
    """Count the leaves of the tree of legal moves.

    Example: taipan perft 5 --divide
    """
    board = board_from_fen(fen, chess960)
    if depth == 0:
        print("Nodes searched: 1")
        return
    load_kernel()
    total = 0
    with Progress("moves", board.legal_moves.count()) as progress:
        for move, leaves in leaves_by_move(position_of(board), depth):
            if divide:
                print(f"{to_chess_move(move, chess960)}: {leaves}")
            total += leaves
            progress.advance()
    print(f"Nodes searched: {total}")
