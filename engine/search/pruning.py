"""Where the search departs from minimax by skipping nodes and moves.

Each rule is a bet that is usually right. None of them can make a mate appear that is not there.
"""

from core.exchange import see_at_least
from core.jit.functions import inline
from core.jit.intrinsics import divide
from core.moves import NO_MOVE, Move
from core.position import has_non_pawn_material, in_check, is_noisy
from engine.search.history import quiet_history
from engine.search.node import Node
from engine.search.reductions import ONE_PLY, usual_reduction
from engine.search.scores import Score, is_decisive, is_mated
from engine.search.threat_info import likely_gives_check, threat_index
from engine.search.transposition import Entry, entry_depth, entry_score
from engine.search.worker import Worker
from eval.endings import can_mate_bare_king

SHALLOW, VERY_SHALLOW = 8, 4  # depths
PROBCUT_REDUCTION = 4


# Whole nodes.


@inline
def may_prune_node(worker: Worker, node: Node, beta: Score) -> bool:
    """A static score means nothing in check, and nothing when compared with a mate."""
    is_calm = not in_check(node.pos) and not is_decisive(beta)
    return worker.is_selective and is_calm and node.excluded_move == NO_MOVE


@inline
def is_far_above_beta(worker: Worker, node: Node, depth: int, lead: Score) -> bool:
    """Reverse futility: a shallow search will hardly take away so large a lead.

    But a bare king takes away all of it, if it traps one of two minor pieces.
    """
    margin = worker.tunables.reverse_futility_margin * (depth - node.is_improving)
    is_safe = depth <= worker.tunables.reverse_futility_depth and lead >= margin
    return is_safe and not can_mate_bare_king(node.pos)


@inline
def is_far_below_beta(worker: Worker, depth: int, lead: Score) -> bool:
    """Razoring: only a capture could make up for so much, and quiescence will find that."""
    return depth <= VERY_SHALLOW and lead < -worker.tunables.razoring_margin * depth


@inline
def can_try_null_move(worker: Worker, ply: int, depth: int, lead: Score) -> bool:
    """Passing is a fair test only when we stand well and zugzwang is unlikely."""
    node, stands_well = worker.stack[ply], depth >= 3 and lead >= 0
    may_pass = node.last_move != NO_MOVE and ply >= worker.null_move_min_ply
    return stands_well and may_pass and has_non_pawn_material(node.pos, node.pos.side)


@inline
def null_move_reduction(worker: Worker, depth: int, lead: Score) -> int:
    tunables = worker.tunables
    reduction = tunables.null_move_reduction + depth * tunables.null_move_reduction_by_depth
    return reduction // ONE_PLY + min(divide(lead, tunables.null_move_lead_per_ply), 3)


@inline
def needs_verifying(worker: Worker, depth: int) -> bool:
    """Far from the horizon, a zugzwang that a null move hides would cost too much."""
    return depth >= worker.tunables.null_move_verification_depth and worker.null_move_min_ply == 0


@inline
def plies_without_passing(depth: int) -> int:
    """A verification forbids null moves in the first three quarters of its depth."""
    return 1 + max(depth, 0) * 3 // 4


@inline
def may_cut_by_capture(entry: Entry, ply: int, depth: int, bar: Score) -> bool:
    """ProbCut, unless a search like it has already come out lower."""
    has_failed = entry_depth(entry) >= depth - PROBCUT_REDUCTION and entry_score(entry, ply) < bar
    return depth > PROBCUT_REDUCTION and not has_failed


# Single moves.


@inline
def may_prune_moves(worker: Worker, node: Node, best_score: Score) -> bool:
    """Not before some move is known to avoid mate."""
    return (
        worker.is_selective
        and not is_mated(best_score)
        and has_non_pawn_material(node.pos, node.pos.side)
    )


@inline
def is_not_worth_trying(
    worker: Worker, node: Node, move: Move, depth: int, move_number: int, alpha: Score
) -> bool:
    """Where no later quiet move can be worth trying either, it calls those off too."""
    tunables = worker.tunables
    is_check = likely_gives_check(node, move)
    if is_check or is_noisy(node.pos, move):  # only a sacrifice that is large for the depth
        margin = tunables.see_check_margin if is_check else tunables.see_noisy_margin
        return depth <= SHALLOW and not see_at_least(node.pos, move, -margin * depth)

    # Late move pruning: near the horizon, a good quiet move would have been among the first.
    if move_number >= (tunables.late_move_pruning_count + depth * depth) >> (not node.is_improving):
        node.picker.wants_quiets = False
    reduced = max(0, depth - usual_reduction(worker, depth, move_number) // ONE_PLY)

    # Futility: a quiet move changes the score too little to reach alpha.
    hope = tunables.futility_margin + tunables.futility_margin_by_depth * reduced
    if reduced <= SHALLOW and not in_check(node.pos) and node.static_eval + hope <= alpha:
        node.picker.wants_quiets = False
        return True

    has_failed_often = quiet_history(worker, node, move) < -tunables.history_pruning_margin * depth
    if depth <= VERY_SHALLOW and has_failed_often:
        return True
    loss = tunables.see_quiet_margin * reduced * reduced
    return threat_index(node, move) != 0 and not see_at_least(node.pos, move, -loss)


@inline
def is_futile_capture(worker: Worker, node: Node, move: Move, alpha: Score) -> bool:
    """In quiescence, an even trade is no help to a side that is well behind."""
    is_behind = node.static_eval + worker.tunables.quiescence_futility_margin <= alpha
    may_skip = worker.is_selective and not in_check(node.pos) and is_noisy(node.pos, move)
    return is_behind and may_skip and not see_at_least(node.pos, move, 1)
