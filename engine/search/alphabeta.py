"""The main search: fail-soft alpha-beta in negamax form, and the techniques that call it again.

docs/how-taipan-searches.md is a guided reading. Without `worker.is_selective`, nothing is pruned,
reduced or extended, and the result is that of minimax.
"""

from core.exchange import see_at_least
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import divide
from core.moves import NO_MOVE, Move, add_move, from_to, has_move
from core.position import has_non_pawn_material, in_check
from engine.search.correction import update_correction_history
from engine.search.damping import damped_fail_high
from engine.search.extensions import (
    is_low_depth_singular,
    is_singular_candidate,
    singular_beta_of,
    singular_extension,
)
from engine.search.history import (
    update_history_by_eval_gain,
    update_history_on_cutoff,
    update_history_on_fail_low,
    update_history_on_re_search,
    update_history_on_tt_cutoff,
)
from engine.search.move_pruning import can_prune_move
from engine.search.node import extend_pv
from engine.search.ordering import next_move, prefetch_next_quiet, start_picking
from engine.search.play import play, play_null_move
from engine.search.quiescence import quiesce
from engine.search.reductions import LMR_DEPTH, ONE_PLY, depth_in_hindsight, late_move_reduction
from engine.search.scores import (
    DRAW,
    INFINITE,
    KNOWN_WIN,
    LOWER_BOUND,
    NO_BOUND,
    NO_SCORE,
    Score,
    bound_of,
    is_decisive,
    is_win,
)
from engine.search.static_eval import is_improving, set_static_eval, tt_adjusted_eval
from engine.search.tablebase_probe import should_probe, tablebase_score
from engine.search.terminal import leaf_score, score_without_moves, terminal_score
from engine.search.transposition import (
    NO_ENTRY,
    TT_PV,
    Entry,
    entry_depth,
    entry_move,
    entry_score,
    entry_tt_pv,
    new_entry,
    probe,
    store,
)
from engine.search.tt_cutoffs import is_tt_cutoff
from engine.search.worker import Worker, should_stop

RAZORING_DEPTH = 4  # and below
NULL_MOVE_DEPTH, IIR_DEPTH = 3, 4  # and above
PROBCUT_REDUCTION, TT_PROBCUT_REDUCTION = 4, 3


@exported
def search_root(worker: Worker, depth: int, alpha: Score, beta: Score) -> Score:
    """Search `worker.root.moves`. The root's `pv` stays empty unless a move beats alpha."""
    worker.stack[0].pv_length = 0
    worker.root.depth = depth
    return search(worker, 0, depth, alpha, beta, False)


@compiled
def search(
    worker: Worker, ply: int, depth: int, alpha: Score, beta: Score, is_cut_node: bool
) -> Score:
    """Return the score of the node at `ply`, looking `depth` plies ahead.

    A score between alpha and beta is exact, and the node's `pv` leads to the position that has it.
    A fail high, at beta or above, is a lower bound; a fail low, at alpha or below, an upper bound.
    A node with a null window only asks which of the two it is. It is a cut node if it is expected
    to fail high.
    """
    node, tunables, is_root = worker.stack[ply], worker.tunables, ply == 0
    reduced_by, node.reduction = node.reduction, 0
    is_pv = is_root or beta - alpha > 1

    # 1. Quiescence search: at the horizon, an evaluation is trusted only once captures are over.
    if depth <= 0 and worker.has_quiescence:
        follows_null_move = node.last_move == NO_MOVE
        return quiesce(worker, ply, alpha, beta, follows_null_move)
    if should_stop(worker):
        return DRAW

    # 2. Draws by rule and mate distance pruning: no move could change these scores.
    score = NO_SCORE if is_root else terminal_score(worker, ply, alpha, beta)
    if score != NO_SCORE:
        return score
    if depth <= 0:  # only where quiescence search is switched off
        return leaf_score(worker, ply)

    # 2a. Tablebase probe: with few pieces left, the result is known, whatever the TT has guessed.
    if should_probe(worker, ply, depth):
        score = search_by_tablebases(worker, ply, depth, alpha, beta, is_cut_node)
        if score != NO_SCORE:
            return score

    # 3. Transposition table (TT) cutoff: a search as deep as this one has answered already.
    # An entry holds no line, so a PV node searches on; a singular search asks another question.
    entry, is_singular_search = probe(worker.tt, node.tt_key), node.excluded_move != NO_MOVE
    if not is_pv and not is_singular_search and is_tt_cutoff(worker, ply, entry, depth, beta):
        if entry_score(entry, ply) >= beta:
            update_history_on_tt_cutoff(worker, node, entry_move(entry), depth)
        return entry_score(entry, ply)

    # 4. Static evaluation: the guess that pruning and reductions go by.
    set_static_eval(worker, ply, entry)
    if entry == NO_ENTRY:  # a pruned node stores nothing else, and is often visited again
        store(worker.tt, node.tt_key, new_entry(NO_MOVE, DRAW, node.raw_eval, 0, NO_BOUND, ply))
    worker.stack[ply + 1].killer, worker.stack[ply + 2].cutoff_count = NO_MOVE, 0
    if not is_singular_search:  # which visits the node a second time
        node.is_improving = is_improving(worker, ply)
        node.tt_pv = is_pv or entry_tt_pv(entry)
        update_history_by_eval_gain(worker, ply)
    if reduced_by:
        depth = depth_in_hindsight(worker, ply, depth, reduced_by)

    # 5. Whole-node pruning: far enough from beta, the answer is clear without trying the moves.
    if worker.is_selective and not is_pv and not is_singular_search:
        score = prune_node(worker, ply, depth, beta, entry, is_cut_node)
        if score != NO_SCORE:
            return score
    # From here on, for pruning and reducing moves, a lead over beta counts as improving too.
    if not is_singular_search and not in_check(node.pos):
        node.is_improving |= node.static_eval >= beta + tunables.improving_margin

    # 6. Internal iterative reduction (IIR): without a TT move the ordering is poor and the search
    # dear. A shallower one finds a TT move, should a later iteration come back.
    tt_move = first_root_move(worker) if is_root else entry_move(entry)
    may_reduce = worker.is_selective and not is_root and (is_pv or is_cut_node)
    if may_reduce and depth >= IIR_DEPTH and tt_move == NO_MOVE:
        depth -= 1

    # 7. Singular extension: if a shallow search without the TT move falls well short of its
    # score, all hangs on that one move, so it is searched deeper.
    extension = 0
    if is_singular_candidate(worker, ply, entry, depth):
        singular_beta = singular_beta_of(worker, ply, entry, depth, is_pv)
        node.excluded_move, half_depth = tt_move, depth // 2 - 1
        score = search(worker, ply, half_depth, singular_beta - 1, singular_beta, is_cut_node)
        node.excluded_move = NO_MOVE
        if score < singular_beta:
            extension = singular_extension(worker, ply, entry, depth, singular_beta - score, is_pv)
        elif score >= beta:  # Multi-cut: two moves reach beta, and hardly both will fail.
            return max(singular_beta, beta)
        elif is_cut_node or entry_score(entry, ply) >= beta:  # Negative extension: it has a rival.
            extension = -tunables.negative_extension
    elif is_cut_node and is_low_depth_singular(worker, ply, entry, depth, beta):
        extension = 1

    # 8. Move ordering: the sooner the best move is tried, the more is cut off.
    best_score, best_move, move_number = -INFINITE, NO_MOVE, 0
    node.searched_moves.count = 0
    start_picking(node, tt_move, True)
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE:
            break
        if move == node.excluded_move or (is_root and not has_move(worker.root.moves, move)):
            continue
        move_number += 1
        to_beat = max(alpha, best_score)  # the raised alpha; step 14 needs `alpha` as it came
        nodes_before = worker.nodes

        # 9. Move pruning: near the horizon, a move that looks bad has no time to prove good.
        if is_root:
            worker.root.move, worker.root.move_number = move, move_number
        elif can_prune_move(worker, node, move, depth, move_number, best_score, to_beat, is_pv):
            continue
        play(worker, ply, move)
        prefetch_next_quiet(worker, node)
        new_depth = depth - 1 + (extension if move == tt_move else 0)

        # 10. Late move reductions (LMR): a late move is seldom the best, so it gets a shallower
        # search first. If it beats the best all the same, it is searched again: one ply deeper
        # than usual after a wide margin, and one shallower after a narrow one.
        score = INFINITE  # so that a move that is not reduced goes on to step 11
        reduction = late_move_reduction(worker, ply, depth, move_number, is_pv, is_cut_node)
        if reduction > 0:
            worker.stack[ply + 1].reduction = reduction
            score = -search(worker, ply + 1, new_depth - reduction, -to_beat - 1, -to_beat, True)
            if score > to_beat and not is_root:
                new_depth += score - best_score > tunables.lmr_deeper_margin + 2 * depth
                new_depth -= score - best_score < tunables.lmr_shallower_margin
                update_history_on_re_search(worker, node, move, new_depth)

        # 11. Principal variation search (PVS): a null window shows cheaply that a move is no
        # better than the best. Only one that is better needs the full window, for its exact score.
        if score > to_beat and (move_number > 1 or not is_pv):
            score = -search(worker, ply + 1, new_depth, -to_beat - 1, -to_beat, not is_cut_node)
        if score > to_beat and is_pv:
            score = -search(worker, ply + 1, new_depth, -beta, -to_beat, False)
        if worker.has_stopped:
            return DRAW

        # 12. Beta cutoff: at beta the opponent has a better choice earlier, so the rest is moot.
        best_score = max(best_score, score)
        if is_root:
            worker.root.nodes_by_move[from_to(move)] += worker.nodes - nodes_before
            worker.root.score = best_score
        if score > to_beat:
            best_move = move
            if is_pv:
                extend_pv(node, move, worker.stack[ply + 1])
            if score >= beta:
                # A surprise teaches as much as another ply, and so does a clear margin.
                is_surprise = node.static_eval < beta
                is_clear = score > beta + tunables.history_clear_margin
                update_history_on_cutoff(worker, node, move, depth + is_surprise + is_clear)
                break
            # Alpha reduction: one good move is known, so the others get a ply less.
            is_middling = LMR_DEPTH <= depth <= tunables.alpha_reduction_depth
            if worker.is_selective and is_middling and not is_root and not is_decisive(score):
                depth -= 1
        add_move(node.searched_moves, move)

    # 13. Checkmate and stalemate. A singular search that has no other move just fails low.
    if move_number == 0:
        return alpha if is_singular_search else score_without_moves(node, ply)
    best_score = damped_fail_high(worker, best_score, beta, depth, is_pv)

    # 14. Correction history and the TT learn the result, unless moves were left out.
    if not is_singular_search and (not is_root or worker.root.has_all_moves):
        bound = bound_of(best_score, alpha, beta)
        update_correction_history(worker, node, best_move, best_score, bound, depth)
        if best_move == NO_MOVE:
            update_history_on_fail_low(worker, ply, depth, best_score, is_cut_node)
        entry = new_entry(best_move, best_score, node.raw_eval, depth, bound, ply)
        store(worker.tt, node.tt_key, entry | TT_PV * node.tt_pv)
    return best_score


@compiled
def search_by_tablebases(
    worker: Worker, ply: int, depth: int, alpha: Score, beta: Score, is_cut_node: bool
) -> Score:
    """Return the node's score by the tablebases, or NO_SCORE.

    Only a mate is better than their win, or worse than their loss. Where the window leaves room
    for one, the node is searched for that alone.
    """
    node, known = worker.stack[ply], tablebase_score(worker, ply)
    if known == NO_SCORE or not is_decisive(known):
        return known
    low, high = (max(alpha, known), beta) if known > 0 else (alpha, min(beta, known))
    if low >= high:
        return known
    node.is_probed = True
    score = search(worker, ply, depth, low, high, is_cut_node)
    node.is_probed = False
    return max(score, known) if known > 0 else min(score, known)


@inline
def prune_node(
    worker: Worker, ply: int, depth: int, beta: Score, entry: Entry, is_cut_node: bool
) -> Score:
    """Return a bound that is clear without the move loop, or NO_SCORE. The cheapest test is first.

    All go by the static evaluation, which means nothing in check, or beside a proven win.
    """
    node, tunables = worker.stack[ply], worker.tunables
    if in_check(node.pos) or is_decisive(beta):
        return NO_SCORE
    lead = tt_adjusted_eval(node, entry, ply) - beta

    # Reverse futility pruning: a shallow search will hardly take away so large a lead.
    # But a known win is all or nothing: no margin covers a trap that throws it away.
    margin = tunables.reverse_futility_margin * (depth - node.is_improving)
    margin += node.complexity * tunables.reverse_futility_complexity // 16
    # Opponent worsening: a side whose last move lowered its evaluation is less likely to recover.
    opponents_loss = node.static_eval + worker.stack[ply - 1].static_eval
    margin -= tunables.reverse_futility_worsening * (0 < opponents_loss < KNOWN_WIN)
    is_far_ahead = depth <= tunables.reverse_futility_depth and lead >= max(margin, 0)
    if is_far_ahead and node.static_eval < KNOWN_WIN and not node.tt_pv:
        return beta + lead // 2

    # Razoring: only a capture or a check could make up for so much, and quiescence tries those.
    if depth <= RAZORING_DEPTH and lead < -tunables.razoring_margin * depth * (depth + 1) // 2:
        score = quiesce(worker, ply, beta - 1, beta, True)
        if score < beta:
            return score

    # ProbCut by the TT: a search that was not much shallower has gone far above beta.
    probcut_beta, reduced = beta + tunables.tt_probcut_margin, depth - TT_PROBCUT_REDUCTION
    is_far_above = probcut_beta <= entry_score(entry, ply) < KNOWN_WIN
    if is_far_above and is_tt_cutoff(worker, ply, entry, reduced, probcut_beta):
        return probcut_beta

    score = null_move_pruning(worker, ply, depth, beta, lead) if is_cut_node else NO_SCORE
    return score if score != NO_SCORE else probcut(worker, ply, depth, beta, entry, is_cut_node)


@inline
def null_move_pruning(worker: Worker, ply: int, depth: int, beta: Score, lead: Score) -> Score:
    """Null-move pruning: if the score holds even when we pass, a real move will hold it too.

    That is false in zugzwang, so the side to move must have a piece besides its pawns. `lead` is
    how far the evaluation is above beta. The result is a lower bound, or NO_SCORE.
    """
    node, tunables = worker.stack[ply], worker.tunables
    may_pass = node.last_move != NO_MOVE and ply >= worker.null_move_min_ply
    margin = tunables.null_move_margin - tunables.null_move_margin_by_depth * depth
    is_ahead = node.static_eval >= beta + margin and lead >= node.complexity  # its likely error
    if depth < NULL_MOVE_DEPTH or not is_ahead or not may_pass:
        return NO_SCORE
    if not has_non_pawn_material(node.pos, node.pos.side):
        return NO_SCORE

    reduction = tunables.null_move_reduction + depth * tunables.null_move_reduction_by_depth
    reduced = depth - reduction // ONE_PLY - min(divide(lead, tunables.null_move_lead_per_ply), 3)
    play_null_move(worker, ply)
    score = -search(worker, ply + 1, reduced, -beta, 1 - beta, False)

    # Verification search: far from the horizon, a missed zugzwang would cost too much. So real
    # moves must hold the score too, with no null move in the first three quarters of the depth.
    is_verifying = worker.null_move_min_ply > 0
    if score >= beta and depth >= tunables.null_move_verification_depth and not is_verifying:
        worker.null_move_min_ply = ply + 1 + max(reduced, 0) * 3 // 4
        score = min(score, search(worker, ply, reduced, beta - 1, beta, False))
        worker.null_move_min_ply = 0
    if score < beta:
        return NO_SCORE
    return beta if is_win(score) else score  # a pass proves no win


@compiled
def probcut(
    worker: Worker, ply: int, depth: int, beta: Score, entry: Entry, is_cut_node: bool
) -> Score:
    """ProbCut: a capture that is well above beta in a shallow search would be above it in full.

    The result is a lower bound, or NO_SCORE.
    """
    node, reduced = worker.stack[ply], depth - PROBCUT_REDUCTION
    margin = worker.tunables.probcut_margin + node.complexity
    probcut_beta = beta + margin
    has_failed_before = entry_depth(entry) >= reduced and entry_score(entry, ply) < probcut_beta
    if reduced <= 0 or has_failed_before:
        return NO_SCORE
    start_picking(node, entry_move(entry), False)
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE or worker.has_stopped:
            return NO_SCORE
        if not see_at_least(node.pos, move, probcut_beta - node.static_eval):
            continue
        play(worker, ply, move)
        score = -quiesce(worker, ply + 1, -probcut_beta, 1 - probcut_beta, False)  # a cheap sieve
        if score >= probcut_beta:
            score = -search(
                worker, ply + 1, reduced, -probcut_beta, 1 - probcut_beta, not is_cut_node
            )
        if score >= probcut_beta and not worker.has_stopped:
            entry = new_entry(move, score, node.raw_eval, reduced + 1, LOWER_BOUND, ply)
            store(worker.tt, node.tt_key, entry)
            return score if is_decisive(score) else score - margin  # less the likely error


@inline
def first_root_move(worker: Worker) -> Move:
    """Return the last iteration's best move, or the one that an earlier search expected here."""
    if worker.root.first_move != NO_MOVE:
        return worker.root.first_move
    return entry_move(probe(worker.tt, worker.stack[0].tt_key))
