"""Where the search departs from minimax by looking more or less deeply at some moves."""

import math

from core.jit.functions import compiled, inline, tabulated
from core.jit.intrinsics import divide
from core.jit.records import Int16
from core.moves import NO_MOVE
from core.position import in_check, is_noisy
from engine.search.history import capture_history, quiet_history
from engine.search.scores import LOWER_BOUND, NO_SCORE, Score, is_decisive
from engine.search.transposition import Entry, entry_bound, entry_depth, entry_move, entry_score
from engine.search.worker import Worker

ONE_PLY = 1024  # reductions are added up in fractions of a ply
LARGE_REDUCTION, DEPTH_NEEDING_GUIDANCE = 3, 4  # in plies
MANY_CUTOFFS = 3


# Reductions.


@inline
def lacks_guidance(worker: Worker, entry: Entry, depth: int) -> bool:
    """Internal iterative reduction: with no hash move, search less now and find one for later."""
    return worker.is_selective and depth >= DEPTH_NEEDING_GUIDANCE and entry_move(entry) == NO_MOVE


@tabulated(64, 64)
def lateness(depth: int, move_number: int) -> Int16:
    return round(ONE_PLY * math.log(max(depth, 1)) * math.log(max(move_number, 1)))


@inline
def usual_reduction(worker: Worker, depth: int, move_number: int) -> int:
    tunables = worker.tunables
    growth = lateness(min(depth, 63), min(move_number, 63)) * tunables.lmr_growth
    return tunables.lmr_base + growth // ONE_PLY


@compiled
def late_move_reduction(
    worker: Worker, ply: int, depth: int, move_number: int, is_pv: bool, is_cut_node: bool
) -> int:
    """For the move just played. With good ordering, a late move is seldom the best."""
    node, child, tunables = worker.stack[ply], worker.stack[ply + 1], worker.tunables
    if not worker.is_selective or depth < 3 or move_number <= 1 + (ply == 0):
        return 0
    move, reduction = child.last_move, usual_reduction(worker, depth, move_number)
    if is_noisy(node.pos, move):
        reduction -= tunables.lmr_noisy
        history = capture_history(worker, node.pos, move)
    else:
        history = quiet_history(worker, node, move)
        tt_move = node.picker.tt_move
        if tt_move != NO_MOVE and is_noisy(node.pos, tt_move):
            reduction += tunables.lmr_noisy_tt_move
    reduction -= divide(history * ONE_PLY, tunables.lmr_history_divisor)
    reduction += tunables.lmr_cut_node * is_cut_node
    reduction += tunables.lmr_not_improving * (not node.is_improving)
    reduction += tunables.lmr_cutoff_count * (child.cutoff_count >= MANY_CUTOFFS)
    reduction -= tunables.lmr_tt_pv * node.tt_pv
    reduction -= tunables.lmr_check * in_check(child.pos)
    reduction -= ONE_PLY * (is_pv + (move == node.killer))
    return max(0, min(reduction // ONE_PLY, depth - 2))


@inline
def depth_in_hindsight(worker: Worker, ply: int, depth: int, reduced_by: int) -> int:
    """The move that led here was reduced before its static score was known."""
    node, parent = worker.stack[ply], worker.stack[ply - 1]
    if node.static_eval == NO_SCORE or parent.static_eval == NO_SCORE:
        return depth
    movers_loss = node.static_eval + parent.static_eval  # each counts on having the move
    if reduced_by >= LARGE_REDUCTION and movers_loss < 0:
        return depth + 1
    return depth - (depth >= 2 and movers_loss > worker.tunables.hindsight_margin)


@inline
def second_thoughts(worker: Worker, gain: Score, depth: int) -> int:
    """A reduced move has beaten the best by `gain`. The more it gains, the deeper the next look."""
    is_large = gain > worker.tunables.lmr_deeper_margin + 2 * depth
    return is_large - (gain < worker.tunables.lmr_shallower_margin)


# Extensions.


@inline
def may_be_singular(worker: Worker, ply: int, entry: Entry, depth: int) -> bool:
    """The hash move is known to be good, from a search of nearly this depth."""
    if not worker.is_selective or depth < worker.tunables.singular_depth:
        return False
    is_trusted = entry_bound(entry) & LOWER_BOUND != 0 and entry_depth(entry) >= depth - 3
    is_usable = entry_move(entry) != NO_MOVE and not is_decisive(entry_score(entry, ply))
    is_first_visit = worker.stack[ply].excluded_move == NO_MOVE
    return is_trusted and is_usable and is_first_visit and 0 < ply < 2 * worker.root.depth


@inline
def singular_bar(worker: Worker, hash_score: Score, depth: int) -> Score:
    """If no other move reaches this score, the hash move is singular."""
    return hash_score - worker.tunables.singular_margin * depth // 16


@inline
def singular_extension(worker: Worker, shortfall: Score, is_pv: bool, refutes: bool) -> int:
    """All hangs on a singular move, so look deeper; but less deep at one of several refutations."""
    if shortfall <= 0:
        return -1 if refutes else 0
    return 2 if not is_pv and shortfall > worker.tunables.double_extension_margin else 1
