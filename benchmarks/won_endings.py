"""Won endings against the best defence: does the engine mate before any rule draws the game?

Usage: python -m benchmarks.won_endings MODE SYZYGY_FOLDER [stockfish]

The defender plays by the tables, and puts off each capture or pawn move for as long as it can.

hard:   40 won starts each of three endings, at 50,000 nodes a move.
bare:   20 each of the four mates of a bare king, at 50,000 nodes.
tables: 5 each of all that can be won, at 2,000 nodes and with the tables.
"""

import random
import sys

import chess
import chess.syzygy

from benchmarks.peers import peer
from tests.games import best_defence, random_won_position
from tests.host import TAIPAN, Host

WINNABLE = {
    name for name in chess.syzygy.tablenames(piece_count=4) if set(name.split("v")[0]) & set("QRP")
} | {"KBBvK", "KBNvK"}
MODES = {  # the endings, the games of each, and the nodes for a move
    "hard": (["KQvKR", "KRvKP", "KBNvK"], 40, 50_000),
    "bare": (["KQvK", "KRvK", "KBBvK", "KBNvK"], 20, 50_000),
    "tables": (sorted(WINNABLE), 5, 2000),
}


def is_won(host: Host, tablebase: chess.syzygy.Tablebase, board: chess.Board, nodes: int) -> bool:
    """Play the game out on the board. The engine is to move."""
    start, winner = board.fen(), board.turn
    host.ask("ucinewgame")
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        if board.turn == winner:
            moves = " ".join(map(str, board.move_stack))
            host.send(f"position fen {start} moves {moves}", f"go nodes {nodes}")
            board.push_uci(host.answer().move)
        elif tablebase.probe_wdl(board) < 0:
            board.push(best_defence(tablebase, board))
        else:
            break
    return board.is_checkmate() and board.turn != winner


def main(mode: str, folder: str, other_engine: str = "") -> None:
    (endings, games, nodes), tablebase = MODES[mode], chess.syzygy.open_tablebase(folder)
    with Host(peer(other_engine) if other_engine else TAIPAN) as host:
        if mode == "tables":
            host.set("SyzygyPath", folder)
        for ending in endings:
            chance = random.Random(ending)
            boards = [random_won_position(chance, tablebase, ending) for _ in range(games)]
            won = [board for board in boards if is_won(host, tablebase, board, nodes)]
            longest = max((len(board.move_stack) // 2 + 1 for board in won), default=0)
            print(f"{ending}: won {len(won)} of {games}, the longest in {longest} moves")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)
