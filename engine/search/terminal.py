"""Nodes whose score follows from the rules: draws, mates and the distance to mate."""

from core.jit.functions import compiled, inline
from core.movegen import generate_moves
from core.position import FIFTY_MOVES, has_insufficient_material, in_check
from engine.search.evaluation import evaluation_at
from engine.search.node import Node
from engine.search.scores import DRAW, MAX_PLY, NO_SCORE, Score, mate_at, mated_at
from engine.search.worker import Worker


@inline
def terminal_score(worker: Worker, ply: int, alpha: Score, beta: Score) -> Score:
    """Return the score of a node that needs no search, or NO_SCORE.

    It is not for the root, which must yield a move.
    """
    node = worker.stack[ply]
    if is_repetition(worker, ply) or has_insufficient_material(node.pos):
        return DRAW
    if node.pos.halfmove_clock >= FIFTY_MOVES:  # a mate on the last move still counts
        return DRAW if has_legal_move(node) else score_without_moves(node, ply)
    if ply >= MAX_PLY - 1:
        return leaf_score(worker, ply)

    # Mate distance pruning: a quicker mate is known than any that could be found from here.
    if mated_at(ply) >= beta:
        return mated_at(ply)
    return mate_at(ply + 1) if mate_at(ply + 1) <= alpha else NO_SCORE


@inline
def is_repetition(worker: Worker, ply: int) -> bool:
    """Tell whether the node is drawn by repetition.

    What can be repeated once in the search can be repeated again, so once is a draw there.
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
def has_legal_move(node: Node) -> bool:
    generate_moves(node.pos, node.picker.list)
    return node.picker.list.count > 0


@inline
def score_without_moves(node: Node, ply: int) -> Score:
    return mated_at(ply) if in_check(node.pos) else DRAW


@compiled
def leaf_score(worker: Worker, ply: int) -> Score:
    """Return what a leaf is worth without quiescence search: mate, stalemate or the evaluation."""
    node = worker.stack[ply]
    return evaluation_at(worker, ply) if has_legal_move(node) else score_without_moves(node, ply)
