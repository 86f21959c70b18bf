"""Where the search departs from minimax: what it skips, and what it sees more or less deeply.

Each rule is a bet that is usually right. None of them can make a mate appear that is not there.
"""

import math

from core.exchange import gains_at_least
from core.jit.functions import compiled, inline, tabulated
from core.jit.intrinsics import divide
from core.jit.records import Int16
from core.moves import NO_MOVE, Move
from core.position import has_pieces, in_check, is_noisy
from engine.search.history import noisy_history, quiet_history
from engine.search.scores import LOWER_BOUND, Score, is_decisive, is_mated
from engine.search.table import Entry, entry_bound, entry_depth, entry_move, entry_score
from engine.search.worker import Node, Worker

ONE_PLY = 1024  # reductions are added up in fractions of a ply
SHALLOW, VERY_SHALLOW = 8, 4  # depths


# Whole nodes.


@inline
def may_prune_node(worker: Worker, node: Node, beta: Score) -> bool:
    """A static score means nothing in check, and nothing when compared with a mate."""
    is_calm = not in_check(node.pos) and not is_decisive(beta)
    return worker.is_selective and is_calm and node.excluded == NO_MOVE


@inline
def is_far_above_beta(worker: Worker, node: Node, depth: int, lead: Score) -> bool:
    """Reverse futility: a shallow search will hardly take away so large a lead."""
    margin = worker.tunables.reverse_futility_margin * (depth - node.is_improving)
    return depth <= worker.tunables.reverse_futility_depth and lead >= margin


@inline
def is_far_below_beta(worker: Worker, depth: int, lead: Score) -> bool:
    """Razoring: only a capture could make up for so much, and quiescence will find that."""
    return depth <= VERY_SHALLOW and lead < -worker.tunables.razoring_margin * depth


@inline
def can_try_null_move(node: Node, depth: int, lead: Score) -> bool:
    """Passing is a fair test only when we stand well and zugzwang is unlikely."""
    stands_well = depth >= 3 and lead >= 0
    return stands_well and node.last_move != NO_MOVE and has_pieces(node.pos, node.pos.side)


@inline
def null_move_reduction(worker: Worker, depth: int, lead: Score) -> int:
    tunables = worker.tunables
    reduction = tunables.null_move_reduction + depth * tunables.null_move_reduction_by_depth
    return reduction // ONE_PLY + min(divide(lead, tunables.null_move_lead_per_ply), 3)


@inline
def lacks_guidance(worker: Worker, entry: Entry, depth: int) -> bool:
    """Internal iterative reduction: with no hash move, search less now and find one for later."""
    return worker.is_selective and depth >= VERY_SHALLOW and entry_move(entry) == NO_MOVE


# Single moves.


@inline
def may_prune_moves(worker: Worker, node: Node, best_score: Score) -> bool:
    """Not before some move is known to avoid mate."""
    return worker.is_selective and not is_mated(best_score) and has_pieces(node.pos, node.pos.side)


@inline
def is_not_worth_trying(
    worker: Worker, node: Node, move: Move, depth: int, move_number: int, alpha: Score
) -> bool:
    """Where no later quiet move can be worth trying either, it calls those off too."""
    tunables = worker.tunables
    if is_noisy(node.pos, move):
        loss = tunables.noisy_loss_margin * depth
        return depth <= SHALLOW and not gains_at_least(node.pos, move, -loss)

    # Late move pruning: near the horizon, a good quiet move would have been among the first.
    if move_number >= (tunables.late_move_count + depth * depth) >> (not node.is_improving):
        node.picker.wants_quiets = False
    reduced = max(0, depth - usual_reduction(worker, depth, move_number) // ONE_PLY)

    # Futility: a quiet move changes the score too little to reach alpha.
    hope = tunables.futility_margin + tunables.futility_margin_by_depth * reduced
    if reduced <= SHALLOW and not in_check(node.pos) and node.static_score + hope <= alpha:
        node.picker.wants_quiets = False
        return True

    has_failed_often = quiet_history(worker, node, move) < -tunables.history_pruning_margin * depth
    if depth <= VERY_SHALLOW and has_failed_often:
        return True
    return not gains_at_least(node.pos, move, -tunables.quiet_loss_margin * reduced * reduced)


@inline
def is_futile_capture(worker: Worker, node: Node, move: Move, alpha: Score) -> bool:
    """In quiescence, an even trade is no help to a side that is well behind."""
    is_behind = node.static_score + worker.tunables.quiescence_margin <= alpha
    return (
        worker.is_selective
        and is_behind
        and not in_check(node.pos)
        and not gains_at_least(node.pos, move, 1)
    )


@tabulated(64, 64)
def lateness(depth: int, move_number: int) -> Int16:
    return round(ONE_PLY * math.log(max(depth, 1)) * math.log(max(move_number, 1)))


@inline
def usual_reduction(worker: Worker, depth: int, move_number: int) -> int:
    tunables = worker.tunables
    growth = lateness(min(depth, 63), min(move_number, 63)) * tunables.late_move_reduction_growth
    return tunables.late_move_reduction + growth // ONE_PLY


@compiled
def late_move_reduction(
    worker: Worker, ply: int, depth: int, move_number: int, is_pv: bool, expects_cutoff: bool
) -> int:
    """For the move just played. With good ordering, a late move is seldom the best."""
    node, child, tunables = worker.path[ply], worker.path[ply + 1], worker.tunables
    if not worker.is_selective or depth < 3 or move_number <= 1 + is_pv:
        return 0
    move, reduction = child.last_move, usual_reduction(worker, depth, move_number)
    if is_noisy(node.pos, move):
        reduction -= tunables.noisy_move_relief
        history = noisy_history(worker, node.pos, move)
    else:
        history = quiet_history(worker, node, move)
    reduction -= divide(history * ONE_PLY, tunables.history_per_ply)
    reduction += tunables.cut_node_reduction * expects_cutoff
    reduction += tunables.worsening_reduction * (not node.is_improving)
    reduction -= ONE_PLY * (is_pv + in_check(child.pos) + (move == node.killer))
    return max(0, min(reduction // ONE_PLY, depth - 2))


# Extensions.


@inline
def may_be_singular(worker: Worker, ply: int, entry: Entry, depth: int) -> bool:
    """The hash move is known to be good, from a search of nearly this depth."""
    if not worker.is_selective or depth < worker.tunables.singular_depth:
        return False
    is_trusted = entry_bound(entry) & LOWER_BOUND != 0 and entry_depth(entry) >= depth - 3
    is_usable = entry_move(entry) != NO_MOVE and not is_decisive(entry_score(entry, ply))
    is_first_visit = worker.path[ply].excluded == NO_MOVE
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
