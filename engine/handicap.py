"""Holds a search to a level of strength."""

from dataclasses import replace

import chess

from core.convert import position_of
from core.zobrist import random_key
from engine.limits import Limits
from engine.search.worker import Worker
from engine.strength import Level
from eval.endings import can_mate_bare_king


def handicap(
    level: Level, seed: int, worker: Worker, board: chess.Board, limits: Limits, lines: int
) -> Limits:
    """Weaken the worker for one move, and return the limits of that move's search."""
    if can_mate_bare_king(position_of(board)):
        level = level.against_bare_king()
    # Any other text would give other noise, and so change how the levels play.
    worker.noise, worker.noise_seed = level.noise, random_key(f"blur {seed}") | 1
    if level.is_careless_in(board.fen(), seed):
        limits, worker.has_quiescence = replace(limits, depth=1), False
    nodes = level.nodes * max(1, lines)
    return replace(limits, nodes=nodes if limits.nodes is None else min(nodes, limits.nodes))


def lift_handicap(worker: Worker) -> None:
    worker.noise, worker.has_quiescence = 0, True
