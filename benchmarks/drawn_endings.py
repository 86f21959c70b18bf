"""Drawn endings: how many does an engine without tables take for wins?

Usage: python -m benchmarks.drawn_endings SYZYGY_FOLDER

Of each ending with three or four pieces, Taipan and Stockfish search up to 50 random drawn
positions, at 5,000 nodes. A score beyond 100 centipawns, for either side, is wrong.
"""

import random
import sys
from collections.abc import Iterator
from itertools import islice

import chess
import chess.syzygy

from benchmarks.peers import peer
from tests.games import random_ending
from tests.host import Host

POSITIONS, TRIES, NODES, LARGEST_DRAW = 50, 500, 5000, 100


def drawn_positions(tablebase: chess.syzygy.Tablebase, ending: str) -> Iterator[chess.Board]:
    chance, sides = random.Random(ending), ending.split("v")
    for _ in range(TRIES):
        board = random_ending(chance, "v".join(chance.sample(sides, 2)))
        if tablebase.probe_wdl(board) == 0:
            yield board


def is_misjudged(host: Host, board: chess.Board) -> bool:
    host.send("ucinewgame", f"position fen {board.fen()}", f"go nodes {NODES}")
    last = host.answer().last
    return "mate" in last or abs(last["cp"]) > LARGEST_DRAW


def main(folder: str) -> None:
    tablebase, rows = chess.syzygy.open_tablebase(folder), []
    print("Ending   Drawn  Taipan  Stockfish")
    with Host() as taipan, Host(peer("stockfish")) as stockfish:
        for ending in sorted(set(chess.syzygy.tablenames(piece_count=4)) - {"KBvK", "KNvK"}):
            boards = list(islice(drawn_positions(tablebase, ending), POSITIONS))
            wrong = [sum(is_misjudged(host, it) for it in boards) for host in (taipan, stockfish)]
            rows.append((len(boards), *wrong))
            if any(wrong):
                print("{:8}{:6}{:8}{:11}".format(ending, *rows[-1]))
    print("{:8}{:6}{:8}{:11}".format("All", *map(sum, zip(*rows, strict=True))))


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
