"""The main search: alpha-beta in negamax form, where each side's score is minus the other's."""

from core.exchange import see_at_least
from core.jit.functions import compiled, exported, inline
from core.moves import NO_MOVE, Move, add_move, from_to, has_move
from engine.search.history import (
    update_history_by_eval_gain,
    update_history_on_cutoff,
    update_history_on_fail_low,
)
from engine.search.node import extend_pv
from engine.search.ordering import next_move, start_picking
from engine.search.play import play, play_null_move
from engine.search.pruning import (
    PROBCUT_REDUCTION,
    can_try_null_move,
    is_far_above_beta,
    is_far_below_beta,
    is_not_worth_trying,
    may_cut_by_capture,
    may_prune_moves,
    may_prune_node,
    needs_verifying,
    null_move_reduction,
    plies_without_passing,
)
from engine.search.quiescence import quiesce
from engine.search.reductions import (
    depth_in_hindsight,
    lacks_guidance,
    late_move_reduction,
    may_be_singular,
    second_thoughts,
    singular_bar,
    singular_extension,
)
from engine.search.scores import DRAW, INFINITE, LOWER_BOUND, NO_SCORE, Score, bound_of, is_mating
from engine.search.static_eval import (
    is_improving,
    set_static_eval,
    tt_adjusted_eval,
    update_correction_history,
)
from engine.search.terminal import (
    is_bare_king_mate_cutoff,
    is_tt_cutoff,
    leaf_score,
    score_by_rule,
    score_without_moves,
)
from engine.search.transposition import (
    TT_PV,
    Entry,
    entry_move,
    entry_score,
    entry_tt_pv,
    new_entry,
    probe,
    store,
)
from engine.search.worker import Worker, should_stop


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
    """The score of the node at `ply`, looking `depth` plies ahead.

    A score between alpha and beta is exact, and the node's `pv` leads to the position that has
    it. Otherwise it is a bound: the true score is at least as far outside the window.
    """
    node, is_root = worker.stack[ply], ply == 0
    reduced_by, node.reduction = node.reduction, 0
    is_pv = is_root or beta - alpha > 1  # other nodes only ask: is the score below beta or not?

    # 1. The horizon, and nodes that the rules decide.
    if depth <= 0 and worker.has_quiescence:
        return quiesce(worker, ply, alpha, beta, node.last_move == NO_MOVE)
    if should_stop(worker):
        return DRAW
    score = NO_SCORE if is_root else score_by_rule(worker, ply, alpha, beta)
    if score != NO_SCORE:
        return score
    if depth <= 0:
        return leaf_score(worker, ply)

    # 2. The position may have been searched before. An entry has no line, so a PV goes on.
    entry = probe(worker.tt, node.pos.key)
    if (
        not is_pv
        and node.excluded_move == NO_MOVE
        and is_tt_cutoff(worker, ply, entry, depth, beta)
    ):
        return entry_score(entry, ply)
    if is_bare_king_mate_cutoff(worker, ply, entry, depth, beta, is_pv):
        return entry_score(entry, ply)
    size_up(worker, ply, entry, is_pv)
    if reduced_by:
        depth = depth_in_hindsight(worker, ply, depth, reduced_by)

    # 3. A position may be so good or so bad that its moves need no search.
    if not is_pv and may_prune_node(worker, node, beta):
        score = score_at_a_glance(worker, ply, depth, beta, entry, is_cut_node)
        if score != NO_SCORE:
            return score
    if not is_root and (is_pv or is_cut_node) and lacks_guidance(worker, entry, depth):
        depth -= 1

    # 4. Is the hash move the only good one? Or does even another reach beta?
    tt_move, extension = first_root_move(worker) if is_root else entry_move(entry), 0
    if may_be_singular(worker, ply, entry, depth):
        bar = singular_bar(worker, entry_score(entry, ply), depth)
        node.excluded_move = tt_move
        score = search(worker, ply, (depth - 1) // 2, bar - 1, bar, is_cut_node)
        node.excluded_move = NO_MOVE
        if score >= bar >= beta:
            return bar
        extension = singular_extension(worker, bar - score, is_pv, entry_score(entry, ply) >= beta)

    # 5. Try the moves, the most promising first.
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
        to_beat, nodes_before = max(alpha, best_score), worker.nodes
        if is_root:
            worker.root.move, worker.root.move_number = move, move_number
        elif may_prune_moves(worker, node, best_score) and is_not_worth_trying(
            worker, node, move, depth, move_number, to_beat
        ):
            continue
        play(worker, ply, move)
        remaining = depth - 1 + (extension if move == tt_move else 0)

        # 6. Principal variation search. A later move is expected to be worse, which a null
        # window and a lower depth show cheaply. Only a surprise is searched again in full.
        score = INFINITE
        reduction = late_move_reduction(worker, ply, depth, move_number, is_pv, is_cut_node)
        if reduction > 0:
            score = score_when_reduced(worker, ply, remaining, reduction, to_beat)
            if score > to_beat and not is_root:
                remaining += second_thoughts(worker, score - best_score, depth)
        if score > to_beat and (move_number > 1 or not is_pv):
            score = -search(worker, ply + 1, remaining, -to_beat - 1, -to_beat, not is_cut_node)
        if score > to_beat and is_pv:
            score = -search(worker, ply + 1, remaining, -beta, -to_beat, False)
        if worker.has_stopped:
            return DRAW

        # 7. Keep the best. At beta the opponent has a better choice earlier: the rest is moot.
        best_score = max(best_score, score)
        if is_root:
            worker.root.nodes_by_move[from_to(move)] += worker.nodes - nodes_before
            worker.root.score = best_score
        if score > to_beat:
            best_move = move
            if is_pv:
                extend_pv(node, move, worker.stack[ply + 1])
            if score >= beta:
                update_history_on_cutoff(worker, node, move, depth)
                break
        add_move(node.searched_moves, move)

    # 8. Mate or stalemate; or else remember the result, unless moves were left out of it.
    if move_number == 0:
        return score_without_moves(node, ply) if node.excluded_move == NO_MOVE else alpha
    if not is_root and node.excluded_move == NO_MOVE:
        bound = bound_of(best_score, alpha, beta)
        update_correction_history(worker, node, best_move, best_score, bound, depth)
        if best_move == NO_MOVE and is_cut_node:
            update_history_on_fail_low(worker, ply, depth)
        entry = new_entry(best_move, best_score, node.raw_eval, depth, bound, ply)
        store(worker.tt, node.pos.key, entry | TT_PV * node.tt_pv)
    return best_score


@inline
def size_up(worker: Worker, ply: int, entry: Entry, is_pv: bool) -> None:
    """Note what the rules for pruning and reducing go by."""
    node = worker.stack[ply]
    set_static_eval(worker, ply, entry)
    node.is_improving = is_improving(worker, ply)
    worker.stack[ply + 1].killer, worker.stack[ply + 2].cutoff_count = NO_MOVE, 0
    if (
        node.excluded_move == NO_MOVE
    ):  # otherwise this is a side search, of a node that is under way
        node.tt_pv = is_pv or entry_tt_pv(entry)
        update_history_by_eval_gain(worker, ply)


@inline
def score_when_reduced(worker: Worker, ply: int, depth: int, reduction: int, alpha: Score) -> Score:
    """Of the move just played. Its node is told, as it may take some of the reduction back."""
    worker.stack[ply + 1].reduction = reduction
    return -search(worker, ply + 1, depth - reduction, -alpha - 1, -alpha, True)


@inline
def score_at_a_glance(
    worker: Worker, ply: int, depth: int, beta: Score, entry: Entry, is_cut_node: bool
) -> Score:
    """A bound that is clear without trying the node's moves, or NO_SCORE."""
    node = worker.stack[ply]
    lead = tt_adjusted_eval(node, entry, ply) - beta
    if is_far_above_beta(worker, node, depth, lead):
        return beta + lead // 2
    if is_far_below_beta(worker, depth, lead):
        score = quiesce(worker, ply, beta - 1, beta, True)
        if score < beta:
            return score

    if can_try_null_move(worker, ply, depth, lead):
        score = score_after_passing(worker, ply, depth, beta, lead, is_cut_node)
        if score >= beta:
            return score
    bar = beta + worker.tunables.probcut_margin
    if may_cut_by_capture(entry, ply, depth, bar):
        return score_of_winning_capture(worker, ply, depth, bar, entry, is_cut_node)
    return NO_SCORE


@inline
def score_after_passing(
    worker: Worker, ply: int, depth: int, beta: Score, lead: Score, is_cut_node: bool
) -> Score:
    """If the score holds even when we pass, some real move will surely hold it too."""
    play_null_move(worker, ply)
    reduced = depth - null_move_reduction(worker, depth, lead)
    score = -search(worker, ply + 1, reduced, -beta, 1 - beta, not is_cut_node)
    if score >= beta and needs_verifying(worker, depth):
        worker.null_move_min_ply = ply + plies_without_passing(reduced)
        score = min(score, search(worker, ply, reduced, beta - 1, beta, False))
        worker.null_move_min_ply = 0
    return beta if is_mating(score) else score  # a pass proves no mate


@compiled
def score_of_winning_capture(
    worker: Worker, ply: int, depth: int, bar: Score, entry: Entry, is_cut_node: bool
) -> Score:
    """A capture that is well above beta in a shallow search would be above it in a deep one."""
    node, reduced = worker.stack[ply], depth - PROBCUT_REDUCTION
    start_picking(node, entry_move(entry), False)
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE or worker.has_stopped:
            return NO_SCORE
        if not see_at_least(node.pos, move, bar - node.static_eval):
            continue
        play(worker, ply, move)
        score = -quiesce(worker, ply + 1, -bar, 1 - bar, False)
        if score >= bar:
            score = -search(worker, ply + 1, reduced, -bar, 1 - bar, not is_cut_node)
        if score >= bar and not worker.has_stopped:
            entry = new_entry(move, score, node.raw_eval, reduced + 1, LOWER_BOUND, ply)
            store(worker.tt, node.pos.key, entry)
            return score


@inline
def first_root_move(worker: Worker) -> Move:
    """The best of the last iteration, or what the search for an earlier move expected."""
    if worker.root.first_move != NO_MOVE:
        return worker.root.first_move
    return entry_move(probe(worker.tt, worker.stack[0].pos.key))
