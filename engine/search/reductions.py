"""How much less deeply a late move is searched. `alphabeta.search` does the searching."""

import math

from core.jit.functions import compiled, inline, tabulated
from core.jit.intrinsics import divide
from core.jit.records import Int16
from core.moves import NO_MOVE
from core.position import in_check, is_noisy
from engine.search.history import capture_history, quiet_history
from engine.search.scores import NO_SCORE
from engine.search.worker import Worker

ONE_PLY = 1024  # reductions are added up in fractions of a ply
LMR_DEPTH = 3  # and above
LARGE_REDUCTION = 3  # in plies
MANY_CUTOFFS = 2


@tabulated(64, 64)
def lmr_table(depth: int, move_number: int) -> Int16:
    """Return the usual formula of LMR, log(depth) times log(move number)."""
    return round(ONE_PLY * math.log(max(depth, 1)) * math.log(max(move_number, 1)))


@inline
def base_reduction(worker: Worker, depth: int, move_number: int) -> int:
    """Return the reduction by depth and move number alone, in fractions of a ply."""
    growth = lmr_table(min(depth, 63), min(move_number, 63)) * worker.tunables.lmr_growth
    return worker.tunables.lmr_base + growth // ONE_PLY


@compiled
def late_move_reduction(
    worker: Worker, ply: int, depth: int, move_number: int, is_pv: bool, is_cut_node: bool
) -> int:
    """Late move reductions (LMR): return the plies to take off the move that was just played.

    With good ordering a late move is seldom the best, and the less likely, the more is taken off.
    """
    node, child, tunables = worker.stack[ply], worker.stack[ply + 1], worker.tunables
    if not worker.is_selective or depth < LMR_DEPTH or move_number <= 1 + (ply == 0):
        return 0
    move, reduction = child.last_move, base_reduction(worker, depth, move_number)
    if is_noisy(node.pos, move):
        reduction -= tunables.lmr_noisy
        history = capture_history(worker, node.pos, move)
    else:
        history = quiet_history(worker, node, move)
        tt_move = node.picker.tt_move
        if tt_move != NO_MOVE and is_noisy(node.pos, tt_move):  # a quiet move will hardly beat it
            reduction += tunables.lmr_noisy_tt_move
    reduction -= divide(history * ONE_PLY, tunables.lmr_history_divisor)

    # More where a late move is unlikely to help: an early one should have cut off, the position
    # is getting worse, or the moves before it were easily refuted.
    reduction += tunables.lmr_cut_node * is_cut_node
    reduction += tunables.lmr_not_improving * (not node.is_improving)
    reduction += tunables.lmr_cutoff_count * (child.cutoff_count >= MANY_CUTOFFS)

    # Less where a mistake would reach the root, where the evaluation has needed much correction,
    # and for moves that force matters.
    reduction -= tunables.lmr_complexity * node.complexity
    reduction -= tunables.lmr_pv * is_pv + tunables.lmr_tt_pv * node.tt_pv
    reduction -= tunables.lmr_check * in_check(child.pos)
    reduction -= ONE_PLY * (move == node.killer)
    return max(0, min(reduction // ONE_PLY, depth - 2))


@inline
def depth_in_hindsight(worker: Worker, ply: int, depth: int, reduced_by: int) -> int:
    """Hindsight extension and reduction: the last move was reduced before it was evaluated.

    If it improved the evaluation, it gets a ply of a large reduction back. If it lost much, it
    loses another.
    """
    node, parent = worker.stack[ply], worker.stack[ply - 1]
    if node.static_eval == NO_SCORE or parent.static_eval == NO_SCORE:
        return depth
    movers_loss = node.static_eval + parent.static_eval  # each counts on having the move
    if reduced_by >= LARGE_REDUCTION and movers_loss < 0:
        return depth + 1
    return depth - (depth >= 2 and movers_loss > worker.tunables.hindsight_margin)
