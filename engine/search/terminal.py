"""Nodes whose score follows from the rules: draws, mates and the distance to mate."""

from core.bitboards import bit, has_several
from core.jit.functions import compiled, inline
from core.jit.intrinsics import lowest_bit, popcount
from core.legality import is_legal
from core.make_move import likely_key_after
from core.movegen import generate_moves
from core.moves import NORMAL, encode
from core.position import (
    FIFTY_MOVES,
    Position,
    has_insufficient_material,
    in_check,
    occupied_squares,
)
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
    if beta <= DRAW and worker.is_selective and has_upcoming_repetition(worker, ply):
        return DRAW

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
def has_upcoming_repetition(worker: Worker, ply: int) -> bool:
    """Upcoming repetition: a side that can go back to a position of this line has at least a draw.

    Seen a ply early, a perpetual check is not lost to pruning or beyond the horizon.
    """
    node = worker.stack[ply]
    for plies_back in range(3, min(node.reversible_plies + 1, ply), 2):
        if is_one_move_apart(node.pos, worker.stack[ply - plies_back].pos):
            return True
    return False


@inline
def is_one_move_apart(pos: Position, earlier: Position) -> bool:
    """Tell whether one move of a piece leads to the earlier position, which has the same pawns."""
    changed = occupied_squares(pos) ^ occupied_squares(earlier)
    if popcount(changed) != 2 or not changed & pos.colors[pos.side]:
        return False
    origin = lowest_bit(changed & pos.colors[pos.side])
    move = encode(origin, lowest_bit(changed ^ bit(origin)), NORMAL)
    return likely_key_after(pos, move) == earlier.key and is_legal(pos, move)


@inline
def is_bare_king_stalemated(node: Node) -> bool:
    is_bare = not has_several(node.pos.colors[node.pos.side])
    return is_bare and not in_check(node.pos) and not has_legal_move(node)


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
