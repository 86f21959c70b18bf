"""Playing a move in the search: it sets up the node at the next ply. Nothing is taken back."""

from core.jit.functions import compiled, inline
from core.make_move import make_move, make_null_move
from core.moves import NO_MOVE, Move
from engine.search.correction import prefetch_corrections
from engine.search.node import PieceTo, piece_to_of
from engine.search.transposition import prefetch_child, prefetch_entry, tt_key_of
from engine.search.worker import Worker
from eval.pst import pst_change


@compiled
def play(worker: Worker, ply: int, move: Move) -> None:
    """Make a legal move of the node at `ply`, by copy-make, into the node at the next ply."""
    node, child = worker.stack[ply], worker.stack[ply + 1]
    prefetch_child(worker.tt, node.pos, move)  # the picker has done so only for some moves
    if not worker.has_network:
        child.pst = node.pst + pst_change(worker.evaluator, node.pos, move)
    make_move(node.pos, move, child.pos)
    child.reversible_plies = min(node.reversible_plies + 1, child.pos.halfmove_clock)
    enter_node(worker, ply + 1, move, piece_to_of(node.pos, move))


@inline
def play_null_move(worker: Worker, ply: int) -> None:
    node, child = worker.stack[ply], worker.stack[ply + 1]
    make_null_move(node.pos, child.pos)
    prefetch_entry(worker.tt, tt_key_of(child.pos.key, child.pos.halfmove_clock))
    child.pst = node.pst
    child.reversible_plies = 0
    enter_node(worker, ply + 1, NO_MOVE, 0)


@inline
def enter_node(worker: Worker, ply: int, move: Move, piece_to: PieceTo) -> None:
    """Do the bookkeeping for a node whose position has just been made."""
    node = worker.stack[ply]
    node.last_move, node.last_piece_to = move, piece_to
    node.piece_to_2_back = worker.stack[ply - 1].last_piece_to
    node.piece_to_4_back = worker.stack[max(ply - 2, 0)].piece_to_2_back
    prefetch_corrections(worker, node)  # they come in while the search waits for the TT
    node.pv_length = 0
    node.tt_key = tt_key_of(node.pos.key, node.pos.halfmove_clock)
    worker.keys[worker.game_plies + ply] = node.pos.key
    worker.accumulated_plies = min(worker.accumulated_plies, ply)
    worker.nodes += 1
    worker.selective_depth = max(worker.selective_depth, ply)
