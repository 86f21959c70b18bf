"""Quiescence search: at the horizon, play out the captures before trusting the evaluation."""

from core.exchange import see_at_least
from core.jit.functions import compiled, inline
from core.moves import NO_MOVE, Move, is_promotion, target_of
from core.position import in_check, is_noisy
from engine.search.damping import damped_fail_high
from engine.search.node import Node, extend_pv
from engine.search.ordering import next_move, start_picking
from engine.search.play import play
from engine.search.scores import (
    DRAW,
    KNOWN_WIN,
    LOWER_BOUND,
    NO_SCORE,
    UPPER_BOUND,
    Score,
    mated_at,
)
from engine.search.static_eval import set_static_eval, tt_adjusted_eval
from engine.search.terminal import is_bare_king_stalemated, terminal_score
from engine.search.threat_info import likely_gives_check, set_check_info
from engine.search.transposition import NO_ENTRY, entry_move, entry_score, new_entry, probe, store
from engine.search.tt_cutoffs import is_tt_cutoff
from engine.search.worker import Worker, should_stop

LARGEST_DELTA = 200  # winning a piece is never futile, as it may win a known ending


@compiled
def quiesce(worker: Worker, ply: int, alpha: Score, beta: Score, tries_checks: bool) -> Score:
    """Search as `search` does, but only captures and promotions, or in check the evasions.

    With `tries_checks`, the first ply has the safe quiet checks too, and no move count pruning.
    That is for a null move and for razoring, where a whole search hangs on this one and must not
    miss a mate in one.
    """
    node, is_pv = worker.stack[ply], beta - alpha > 1
    if should_stop(worker):
        return DRAW
    score = terminal_score(worker, ply, alpha, beta)
    if score != NO_SCORE:
        return score

    # TT cutoff, as in the main search.
    entry = probe(worker.tt, node.tt_key)
    least_depth = 1 if tries_checks else 0  # an entry of depth 0 may know nothing of checks
    if not is_pv and is_tt_cutoff(worker, ply, entry, least_depth, beta):
        return entry_score(entry, ply)

    # Stand pat is blind to stalemate, and a bare king's is both common and cheap to see.
    if worker.is_selective and is_bare_king_stalemated(node):
        return DRAW

    # Stand pat: nobody has to capture, so out of check the evaluation is a lower bound.
    set_static_eval(worker, ply, entry)
    best_score = mated_at(ply) if in_check(node.pos) else node.static_eval
    if worker.is_selective and not is_pv and not in_check(node.pos):
        best_score = tt_adjusted_eval(node, entry, ply)
    if best_score >= beta:
        if entry == NO_ENTRY:  # saves evaluating it again
            entry = new_entry(NO_MOVE, best_score, node.raw_eval, 0, LOWER_BOUND, ply)
            store(worker.tt, node.tt_key, entry)
        return damped_fail_high(worker, best_score, beta, 1, is_pv)

    # SEE pruning: out of check, the picker holds back the captures that lose material.
    best_move, move_number = NO_MOVE, 0
    start_picking(node, entry_move(entry), in_check(node.pos))
    node.picker.wants_checks = tries_checks and not in_check(node.pos)
    while True:
        move = next_move(worker, node)
        if move == NO_MOVE:
            break
        move_number += 1
        if not tries_checks and is_late_capture(worker, node, move, move_number):
            continue
        if is_futile_capture(worker, node, move, alpha):  # which may still be worth the margin
            margin = worker.tunables.quiescence_futility_margin
            best_score = max(best_score, node.static_eval + margin)
            continue
        play(worker, ply, move)
        score = -quiesce(worker, ply + 1, -beta, -max(alpha, best_score), False)
        if worker.has_stopped:
            return DRAW
        if score > best_score:
            best_score = score
            if score > alpha:
                best_move = move
                if is_pv:
                    extend_pv(node, move, worker.stack[ply + 1])
                if score >= beta:
                    break
        if node.picker.wants_quiets and is_sound_evasion(worker, node, move, score):
            node.picker.wants_quiets = False

    best_score = damped_fail_high(worker, best_score, beta, 1, is_pv)
    bound = LOWER_BOUND if best_score >= beta else UPPER_BOUND  # EXACT would oust a deep entry
    entry = new_entry(best_move, best_score, node.raw_eval, 0, bound, ply)
    store(worker.tt, node.tt_key, entry)
    return best_score


@inline
def is_sound_evasion(worker: Worker, node: Node, move: Move, score: Score) -> bool:
    """One evasion is enough to show that the check wins nothing, unless that one is a blunder."""
    return worker.is_selective and score > -KNOWN_WIN and see_at_least(node.pos, move, 0)


@inline
def is_late_capture(worker: Worker, node: Node, move: Move, move_number: int) -> bool:
    """Move count pruning in quiescence: after the first few captures, only a recapture counts."""
    is_late = worker.is_selective and move_number > worker.tunables.quiescence_move_count
    is_recapture = target_of(move) == target_of(node.last_move)
    return is_late and not (in_check(node.pos) or is_recapture or is_promotion(move))


@inline
def is_futile_capture(worker: Worker, node: Node, move: Move, alpha: Score) -> bool:
    """Futility and delta pruning: a side well below alpha must win enough, or give check."""
    shortfall = alpha - node.static_eval - worker.tunables.quiescence_futility_margin
    may_skip = worker.is_selective and not in_check(node.pos) and is_noisy(node.pos, move)
    needed = 1 + min(shortfall * worker.tunables.quiescence_delta_percent // 100, LARGEST_DELTA)
    if shortfall < 0 or not may_skip or see_at_least(node.pos, move, needed):
        return False
    set_check_info(node)
    return not likely_gives_check(node, move)
