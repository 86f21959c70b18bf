"""The main search: alpha-beta in negamax form, where each side's score is minus the other's."""

from core.jit.functions import compiled, exported, inline
from core.moves import NO_MOVE, Move, add_move, has_move
from engine.search.endings import entry_settles, horizon_score, score_by_rule, score_without_moves
from engine.search.history import learn_from_cutoff
from engine.search.ordering import next_move, start_picking
from engine.search.quiescence import quiesce, set_static_score
from engine.search.scores import DRAW, INFINITE, NO_SCORE, Score, bound_of, is_mating
from engine.search.selectivity import (
    can_try_null_move,
    is_far_above_beta,
    late_move_reduction,
    may_prune_node,
    null_move_reduction,
)
from engine.search.table import entry_move, entry_score, new_entry, probe, store
from engine.search.worker import Worker, extend_pv, play, play_null_move, should_stop


@exported
def search_root(worker: Worker, depth: int, alpha: Score, beta: Score) -> Score:
    """Search `worker.root.moves`. The root's `pv` stays empty unless a move beats alpha."""
    worker.path[0].pv_length = 0
    return search(worker, 0, depth, alpha, beta)


@compiled
def search(worker: Worker, ply: int, depth: int, alpha: Score, beta: Score) -> Score:
    """The score of the node at `ply`, looking `depth` plies ahead.

    A score between alpha and beta is exact, and the node's `pv` leads to the position that has
    it. Otherwise it is a bound: the true score is at least as far outside the window.
    """
    node, child = worker.path[ply], worker.path[ply + 1]
    is_root = ply == 0
    is_pv = is_root or beta - alpha > 1  # other nodes only ask: is the score below beta or not?

    # 1. The horizon, and nodes that the rules decide.
    if depth <= 0 and worker.has_quiescence:
        return quiesce(worker, ply, alpha, beta)
    if should_stop(worker):
        return DRAW
    score = NO_SCORE if is_root else score_by_rule(worker, ply, alpha, beta)
    if score != NO_SCORE:
        return score
    if depth <= 0:
        return horizon_score(worker, ply)

    # 2. The position may have been searched before. An entry has no line, so a PV goes on.
    entry = probe(worker.table, node.pos.key)
    if not is_pv and entry_settles(worker, ply, entry, depth, beta):
        return entry_score(entry, ply)
    set_static_score(worker, node, entry)
    child.killer = NO_MOVE

    # 3. A position may be so good that the opponent will avoid it, even if we were to pass.
    if not is_pv and may_prune_node(worker, node, beta):
        if is_far_above_beta(worker, node, depth, beta):
            return node.static_score
        if can_try_null_move(node, depth, beta):
            play_null_move(worker, ply)
            reduced = depth - null_move_reduction(worker, depth)
            score = -search(worker, ply + 1, reduced, -beta, 1 - beta)
            if score >= beta:
                return beta if is_mating(score) else score  # a pass proves no mate

    # 4. Try the moves, the most promising first.
    best_score, best_move, move_number = -INFINITE, NO_MOVE, 0
    node.failed_moves.count = 0
    start_picking(node, first_root_move(worker) if is_root else entry_move(entry), True)
    while True:
        move = next_move(worker, ply)
        if move == NO_MOVE:
            break
        if is_root and not has_move(worker.root.moves, move):
            continue
        move_number += 1
        if is_root:
            worker.root.move, worker.root.move_number = move, move_number
        play(worker, ply, move)
        to_beat = max(alpha, best_score)

        # 5. Principal variation search. A later move is expected to be worse, which a null
        # window and a lower depth show cheaply. Only a surprise is searched again in full.
        if move_number > 1 or not is_pv:
            reduction = 0
            if move_number > 1:
                reduction = late_move_reduction(worker, ply, move, depth, move_number, is_pv)
            score = -search(worker, ply + 1, depth - 1 - reduction, -to_beat - 1, -to_beat)
            if score > to_beat and reduction > 0:
                score = -search(worker, ply + 1, depth - 1, -to_beat - 1, -to_beat)
        if is_pv and (move_number == 1 or score > to_beat):
            score = -search(worker, ply + 1, depth - 1, -beta, -to_beat)
        if worker.has_stopped:
            return DRAW

        # 6. Keep the best. At beta the opponent has a better choice earlier: the rest is moot.
        best_score = max(best_score, score)
        if score > to_beat:
            best_move = move
            if is_pv:
                extend_pv(node, move, child)
            if is_root:
                worker.root.score = score
            if score >= beta:
                learn_from_cutoff(worker, ply, move, depth)
                break
        add_move(node.failed_moves, move)

    # 7. Mate or stalemate; or else remember the result. The root may have left moves out.
    if move_number == 0:
        return score_without_moves(node, ply)
    if not is_root:
        bound = bound_of(best_score, alpha, beta)
        entry = new_entry(best_move, best_score, node.static_score, depth, bound, ply)
        store(worker.table, node.pos.key, entry)
    return best_score


@inline
def first_root_move(worker: Worker) -> Move:
    """The best of the last iteration, or what the search for an earlier move expected."""
    if worker.root.first_move != NO_MOVE:
        return worker.root.first_move
    return entry_move(probe(worker.table, worker.path[0].pos.key))
