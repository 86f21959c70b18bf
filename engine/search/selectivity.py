"""Where the search departs from minimax: what it skips, and what it looks at less deeply."""

import math

from core.jit.functions import inline, tabulated
from core.jit.records import Int16
from core.moves import NO_MOVE, Move
from core.position import has_pieces, in_check, is_noisy
from engine.search.scores import Score, is_decisive
from engine.search.worker import Node, Worker

ONE_PLY = 1024  # reductions are added up in fractions of a ply


@inline
def may_prune_node(worker: Worker, node: Node, beta: Score) -> bool:
    """A static score means nothing in check, and nothing when compared with a mate."""
    return worker.is_selective and not in_check(node.pos) and not is_decisive(beta)


@inline
def is_far_above_beta(worker: Worker, node: Node, depth: int, beta: Score) -> bool:
    """Reverse futility: a shallow search will hardly take away so large a lead."""
    margin = worker.tunables.reverse_futility_margin * depth
    return depth <= worker.tunables.reverse_futility_depth and node.static_score - margin >= beta


@inline
def can_try_null_move(node: Node, depth: int, beta: Score) -> bool:
    """Passing is a fair test only when we stand well and zugzwang is unlikely."""
    stands_well = depth >= 3 and node.static_score >= beta
    return stands_well and node.last_move != NO_MOVE and has_pieces(node.pos, node.pos.side)


@inline
def null_move_reduction(worker: Worker, depth: int) -> int:
    tunables = worker.tunables
    return (tunables.null_move_reduction + depth * tunables.null_move_reduction_by_depth) // ONE_PLY


@tabulated(64, 64)
def lateness(depth: int, move_number: int) -> Int16:
    return round(ONE_PLY * math.log(max(depth, 1)) * math.log(max(move_number, 1)))


@inline
def late_move_reduction(
    worker: Worker, ply: int, move: Move, depth: int, move_number: int, is_pv: bool
) -> int:
    """With good ordering a late quiet move is seldom best, and the later the more seldom."""
    tunables = worker.tunables
    if not worker.is_selective or depth < 3 or is_noisy(worker.path[ply].pos, move):
        return 0
    growth = lateness(min(depth, 63), min(move_number, 63)) * tunables.late_move_reduction_growth
    plies = (tunables.late_move_reduction + growth // ONE_PLY) // ONE_PLY
    plies -= is_pv + in_check(worker.path[ply + 1].pos)
    return max(0, min(plies, depth - 2))
