"""Zugzwangs and perpetual checks: how many nodes does it take to see them, beside Stockfish?

Usage: python -m benchmarks.blind_spots zugzwang SUITE.epd
       python -m benchmarks.blind_spots perpetual

A position is solved at the first finished depth from which the answer stays right. One that is
not solved counts as twice the limit of nodes. The perpetuals are seeded random positions in which,
by Stockfish, a queen that is far behind holds the draw with checks. They take minutes to find.
"""

import random
import statistics
import sys
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import chess

from benchmarks.peers import peer
from tests.games import random_ending
from tests.host import Host

ZUGZWANG_NODES, PERPETUAL_NODES, PERPETUALS = 1_000_000, 300_000, 40
LOPSIDED = ("KQPvKQRPPP", "KQvKQNPPP", "KQPvKQBPPP", "KQPvKRRBNPP")
LARGEST_DRAW = 30  # in centipawns

Info = dict[str, Any]


class Problem(NamedTuple):
    board: chess.Board
    is_right: Callable[[Info], bool]
    nodes: int


def finished_depths(host: Host, board: chess.Board, nodes: int) -> list[Info]:
    host.send("ucinewgame", f"position fen {board.fen()}", f"go nodes {nodes}")
    return [info for info in host.answer().infos if info["pv"] and not info["bound"]]


def nodes_to_solve(host: Host, problem: Problem) -> int:
    infos = finished_depths(host, problem.board, problem.nodes)
    right = list(takewhile(problem.is_right, reversed(infos)))
    return right[-1]["nodes"] if right else 2 * problem.nodes


def zugzwangs(suite: str) -> Iterator[Problem]:
    for line in Path(suite).read_text().splitlines():
        board, operations = chess.Board.from_epd(line.split(";")[0])
        best = [move.uci() for move in operations["bm"]]
        yield Problem(board, lambda info, best=best: info["pv"][0] in best, ZUGZWANG_NODES)


def is_draw(info: Info) -> bool:
    return "cp" in info and abs(info["cp"]) <= LARGEST_DRAW


def perpetuals(stockfish: Host) -> Iterator[Problem]:
    chance = random.Random(1)
    while True:
        board = random_ending(chance, chance.choice(LOPSIDED))
        if not any(board.generate_legal_captures()) and all(
            is_perpetual(board, finished_depths(stockfish, board, nodes)[-1])
            for nodes in (PERPETUAL_NODES // 15, PERPETUAL_NODES)
        ):
            yield Problem(board, is_draw, PERPETUAL_NODES)


def is_perpetual(board: chess.Board, info: Info) -> bool:
    after = board.copy()
    for ply, move in enumerate(info["pv"]):
        after.push_uci(move)
        if ply % 2 == 0 and not after.is_check():
            return False
    return is_draw(info) and after.occupied.bit_count() >= board.occupied.bit_count() - 1


def main(kind: str, suite: str = "") -> None:
    with Host() as taipan, Host(peer("stockfish")) as stockfish:
        found = zugzwangs(suite) if kind == "zugzwang" else perpetuals(stockfish)
        problems = list(found if suite else islice(found, PERPETUALS))
        for name, host in ("Taipan", taipan), ("Stockfish", stockfish):
            nodes = [nodes_to_solve(host, problem) for problem in problems]
            solved = sum(it < 2 * problems[0].nodes for it in nodes)
            mean = statistics.geometric_mean(nodes)
            print(f"{name}: {solved} of {len(nodes)} solved; geometric mean {mean:,.0f} nodes")


if __name__ == "__main__":
    is_known = sys.argv[1:] == ["perpetual"] or (sys.argv[1:2] == ["zugzwang"] and sys.argv[2:])
    main(*sys.argv[1:]) if is_known else sys.exit(__doc__)
