"""How long plain minimax would take, found out before it is started."""

import random
import time

from core.errors import InputError
from engine.reference.minimax import Move, TwoPlayerGame
from lab.explain.recording import Method, record
from lab.explain.subject import Subject

LONGEST_SECONDS = 60
PROBED_MOVES = 2000
TIMED_NODES = 1000
UNITS = {"years": 365 * 86_400, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


def require_quick(subject: Subject[Move], depth: int) -> None:
    nodes, seconds_per_node = estimate_nodes(subject, depth), time_a_node(subject)
    quick = [ply for ply, count in enumerate(nodes) if count * seconds_per_node <= LONGEST_SECONDS]
    if depth not in quick:
        raise InputError(
            f"at depth {depth} minimax would visit about {roughly(nodes[depth])} nodes and take "
            f"about {duration(nodes[depth] * seconds_per_node)}; try --depth {quick[-1]}"
        )


def estimate_nodes(game: TwoPlayerGame[Move], depth: int) -> list[float]:
    """Estimate the size of the tree at each depth from 0 up, by Knuth's method.

    Play at random, and suppose that all nodes of a level have as many moves as the one that was
    met there. On average that is right.
    """
    chance, probes = random.Random(0), PROBED_MOVES // depth
    widths = [1.0] + [0.0] * depth
    for _ in range(probes):
        ply, width = 0, 1.0
        while ply < depth and (moves := game.moves()):
            game.play(chance.choice(moves))
            ply, width = ply + 1, width * len(moves)
            widths[ply] += width / probes
        for _ in range(ply):
            game.undo()
    return [sum(widths[: ply + 1]) for ply in range(depth + 1)]


def time_a_node(subject: Subject[Move]) -> float:
    started, nodes = time.perf_counter(), 0
    while nodes < TIMED_NODES:
        nodes += record(subject, 2, Method.MINIMAX).root.size
    return (time.perf_counter() - started) / nodes


def duration(seconds: float) -> str:
    unit = next(unit for unit, length in UNITS.items() if seconds >= 2 * length)
    return f"{roughly(seconds / UNITS[unit])} {unit}"


def roughly(number: float) -> str:
    rounded = f"{number:.2g}"
    return f"{float(rounded):,.0f}" if number < 1e12 else rounded
