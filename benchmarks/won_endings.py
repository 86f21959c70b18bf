"""Won endings against Stockfish: does Taipan mate before any rule draws the game?

Usage: python -m benchmarks.won_endings tables|bare SYZYGY_FOLDER

tables: 200 random won positions, both engines with the tables, at 2,000 nodes a move.
bare:   20 won starts each of four endings, both engines without tables, at 100 ms a move.
"""

import random
import sys
from collections import Counter

import chess
import chess.syzygy

from benchmarks.peers import peer
from tests.games import random_won_position
from tests.host import Host


def plies_to_mate(board: chess.Board, hosts: list[Host], limits: str) -> int | None:
    """Play a game, and return its plies if the first host, which is to move, mates, or None."""
    start = board.fen()
    for host in hosts:
        host.ask("ucinewgame")
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        host, moves = hosts[len(board.move_stack) % 2], " ".join(map(str, board.move_stack))
        host.send(f"position fen {start} moves {moves}", f"go {limits}")
        board.push_uci(host.answer().move)
    if board.is_checkmate() and len(board.move_stack) % 2:
        return len(board.move_stack)
    print(f"not won: {start}")
    return None


def main(mode: str, folder: str) -> None:
    chance, tablebase = random.Random(1), chess.syzygy.open_tablebase(folder)
    with Host() as taipan, Host(peer("stockfish")) as stockfish:
        if mode == "tables":
            for host in (taipan, stockfish):
                host.set("SyzygyPath", folder)
            winnable = sorted(
                {
                    name
                    for name in chess.syzygy.tablenames(piece_count=4)
                    if set(name.split("v")[0]) & set("QRP")
                }
            )
            endings, limits = chance.choices([*winnable, "KBBvK", "KBNvK"], k=200), "nodes 2000"
        else:
            endings, limits = 20 * ["KQvK", "KRvK", "KBBvK", "KBNvK"], "movetime 100"
        won, longest = Counter[str](), Counter[str]()
        for ending in endings:
            board = random_won_position(chance, tablebase, ending)
            if plies := plies_to_mate(board, [taipan, stockfish], limits):
                won[ending] += 1
                longest[ending] = max(longest[ending], (plies + 1) // 2)
    print(f"won {won.total()} of {len(endings)}; longest mates in moves: {dict(longest)}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else sys.exit(__doc__)
