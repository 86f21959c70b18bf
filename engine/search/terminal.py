"""Nodes whose score is known without trying a move."""

from core.jit.functions import compiled, inline
from core.movegen import generate_moves
from core.moves import NO_MOVE
from core.position import FIFTY_MOVES, has_insufficient_material, in_check
from engine.search.evaluation import evaluation_at
from engine.search.node import Node
from engine.search.scores import (
    DRAW,
    LOWER_BOUND,
    MATE,
    MAX_PLY,
    NO_SCORE,
    UPPER_BOUND,
    Score,
    is_decisive,
    mate_at,
    mated_at,
)
from engine.search.transposition import Entry, entry_bound, entry_depth, entry_score
from engine.search.worker import Worker
from eval.endings import can_mate_bare_king

NEAR_FIFTY_MOVES = 90


@inline
def score_by_rule(worker: Worker, ply: int, alpha: Score, beta: Score) -> Score:
    """NO_SCORE if the node has to be searched. Not for the root, which must yield a move."""
    node = worker.stack[ply]
    if is_repetition(worker, ply) or has_insufficient_material(node.pos):
        return DRAW
    if node.pos.halfmove_clock >= FIFTY_MOVES:  # a mate on the last move still counts
        return DRAW if has_moves(node) else score_without_moves(node, ply)
    if ply >= MAX_PLY - 1:
        return leaf_score(worker, ply)

    # A quicker mate is known than any that could be found from here.
    if mated_at(ply) >= beta:
        return mated_at(ply)
    return mate_at(ply + 1) if mate_at(ply + 1) <= alpha else NO_SCORE


@inline
def is_repetition(worker: Worker, ply: int) -> bool:
    """What can be repeated once in the search can be repeated again, so once is a draw there.

    Positions of the game itself, up to the root, have to occur three times.
    """
    now = worker.game_plies + ply
    occurred_in_game = False
    for plies_back in range(4, worker.stack[ply].reversible_plies + 1, 2):
        if worker.keys[now - plies_back] == worker.keys[now]:
            if plies_back < ply or occurred_in_game:
                return True
            occurred_in_game = True
    return False


@inline
def has_moves(node: Node) -> bool:
    generate_moves(node.pos, node.picker.list)
    return node.picker.list.count > 0


@inline
def score_without_moves(node: Node, ply: int) -> Score:
    return mated_at(ply) if in_check(node.pos) else DRAW


@compiled
def leaf_score(worker: Worker, ply: int) -> Score:
    """What plain minimax takes a leaf to be worth."""
    node = worker.stack[ply]
    return evaluation_at(worker, ply) if has_moves(node) else score_without_moves(node, ply)


@inline
def is_tt_cutoff(worker: Worker, ply: int, entry: Entry, depth: int, beta: Score) -> bool:
    """Does the hash entry tell on which side of `beta` the score lies?

    The key knows nothing of the fifty-move counter, so the entry is not trusted near its end.
    A deeper search has a better answer, but not the one that plain minimax would give.
    """
    if entry_depth(entry) < depth or (entry_depth(entry) > depth and not worker.is_selective):
        return False
    needed = LOWER_BOUND if entry_score(entry, ply) >= beta else UPPER_BOUND
    return (
        entry_bound(entry) & needed != 0 and worker.stack[ply].pos.halfmove_clock < NEAR_FIFTY_MOVES
    )


@inline
def is_bare_king_mate_cutoff(
    worker: Worker, ply: int, entry: Entry, depth: int, beta: Score, is_pv: bool
) -> bool:
    """A mate of a bare king, once proved, stands at any depth.

    It may lie beyond the horizon, where all lines score alike: a new search would forget it, and
    put off the mate for ever. A PV is cut short only if it is too shallow for that mate, and
    not before the reply, which might repeat a position of the game.
    """
    score, node = entry_score(entry, ply), worker.stack[ply]
    if not (is_decisive(score) and worker.is_selective and can_mate_bare_king(node.pos)):
        return False
    plies = MATE - abs(score) - ply
    is_proof = entry_bound(entry) & (LOWER_BOUND if score > 0 else UPPER_BOUND) != 0
    is_in_time = node.pos.halfmove_clock + plies <= FIFTY_MOVES
    is_of_use = (ply >= 2 and plies > depth) if is_pv else (score >= beta) == (score > 0)
    return is_proof and is_in_time and is_of_use and node.excluded_move == NO_MOVE
