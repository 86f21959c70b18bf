"""Pruning of single moves: those that are not searched at all.

Each rule is a bet that is usually right. None of them can make a mate appear that is not there.
"""

from core.exchange import see_at_least, see_value
from core.jit.functions import inline
from core.moves import Move, is_promotion
from core.position import captured_kind, has_non_pawn_material, in_check, is_noisy
from engine.search.history import HISTORY_LIMIT, capture_history, pawn_history, quiet_history
from engine.search.node import Node
from engine.search.ordering import BAD_CAPTURES
from engine.search.reductions import ONE_PLY, base_reduction
from engine.search.scores import Score, is_loss
from engine.search.threat_info import likely_gives_check, threat_index
from engine.search.worker import Worker

NOISY_SEE_DEPTH, FUTILITY_DEPTH, HISTORY_PRUNING_DEPTH = 8, 8, 4  # and below
CAPTURE_HISTORY_PER_CENTIPAWN = 128


@inline
def can_prune_move(
    worker: Worker,
    node: Node,
    move: Move,
    depth: int,
    move_number: int,
    best_score: Score,
    alpha: Score,
    is_pv: bool,
) -> bool:
    """Tell whether to skip the move. Where later quiet moves are no better, call those off too.

    Nothing is pruned before some move is known not to lose, nor with only king and pawns, where
    one quiet move often decides the game.
    """
    pos, tunables = node.pos, worker.tunables
    if not worker.is_selective or is_loss(best_score) or not has_non_pawn_material(pos, pos.side):
        return False

    # The depth that late move reductions would leave the move.
    lmr_depth = max(0, depth - base_reduction(worker, depth, move_number) // ONE_PLY)

    # SEE pruning of captures and checks: so few plies will not win back so large a sacrifice.
    is_check = likely_gives_check(node, move)
    if is_check or is_noisy(pos, move):
        if not is_check and is_futile_noisy(worker, node, move, lmr_depth, alpha):
            return True
        margin = tunables.see_check_margin if is_check else tunables.see_noisy_margin
        return depth <= NOISY_SEE_DEPTH and not see_at_least(pos, move, -margin * depth)

    # Late move pruning (LMP): near the horizon, a good quiet move would have been among the first.
    late = (tunables.late_move_pruning_count + depth * depth) >> (not node.is_improving)
    if move_number >= late and not in_check(pos):
        node.picker.wants_quiets = False
    if is_pv:  # where a mistake would reach the root, LMP is the only bet on quiet moves
        return False

    # Futility pruning: a quiet move changes the score too little to reach alpha.
    history = quiet_history(worker, node, move) + pawn_history(worker, pos, move)
    margin = tunables.futility_margin + tunables.futility_margin_by_depth * lmr_depth
    margin += node.complexity + history * tunables.futility_margin_by_history // HISTORY_LIMIT
    margin += tunables.futility_margin_not_improving * (not node.is_improving)  # it may rebound
    if lmr_depth <= FUTILITY_DEPTH and not in_check(pos) and node.static_eval + margin <= alpha:
        if move != node.killer:  # which comes first whatever its history
            node.picker.wants_quiets = False
        return True

    # History pruning: a move that keeps failing elsewhere will fail here.
    if depth <= HISTORY_PRUNING_DEPTH and history < -tunables.history_pruning_margin * depth:
        return True

    # SEE pruning of quiet moves: the move hangs a piece. SEE is spared if neither of its squares
    # is attacked.
    margin = tunables.see_quiet_margin * lmr_depth * lmr_depth
    return threat_index(node, move) != 0 and not see_at_least(pos, move, -margin)


@inline
def is_futile_noisy(worker: Worker, node: Node, move: Move, lmr_depth: int, alpha: Score) -> bool:
    """Futility pruning of captures: the victim is not enough to reach alpha."""
    if lmr_depth > FUTILITY_DEPTH or in_check(node.pos) or is_promotion(move):
        return False
    gain = capture_history(worker, node.pos, move) // CAPTURE_HISTORY_PER_CENTIPAWN
    if node.picker.stage != BAD_CAPTURES:  # by SEE or history, a bad capture wins nothing
        gain += see_value(captured_kind(node.pos, move))
    margin = worker.tunables.capture_futility_margin * (1 + lmr_depth) + 2 * node.complexity
    return node.static_eval + gain + margin <= alpha
