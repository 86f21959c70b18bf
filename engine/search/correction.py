"""Correction history: it learns how far the evaluation is off in positions of one kind.

Where searches keep finding more than the evaluation sees in some pawn structure, in some placing
of one side's pieces, or after some pair of moves, it is raised wherever that comes up again.
"""

from core.bitboards import PAWN
from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide, multiply_high, multiply_low
from core.moves import NO_MOVE, Move
from core.position import in_check, is_noisy
from core.zobrist import random_key
from engine.search.history import HISTORY_LIMIT, with_gravity
from engine.search.node import PIECE_TO_COUNT, Node
from engine.search.scores import LOWER_BOUND, UPPER_BOUND, Score
from engine.search.worker import CORRECTION_SLOTS, CORRECTION_TABLES, Worker

# Tables 0 and 1 are the non-pawn correction histories of White and of Black.
PAWN_TABLE, CONTINUATION_TABLE = 2, 3
HASH_MULTIPLIER = random_key("placing of pieces")


@inline
def slot_of(node: Node, table: int) -> int:
    """Hash what this table tells positions apart by."""
    pos = node.pos
    if table == CONTINUATION_TABLE:
        both = node.previous_piece_to * PIECE_TO_COUNT + node.last_piece_to
        return multiply_high(multiply_low(both, HASH_MULTIPLIER), CORRECTION_SLOTS)
    if table == PAWN_TABLE:
        return multiply_high(pos.pawn_key, CORRECTION_SLOTS)
    non_pawns = pos.colors[table] & ~pos.kinds[PAWN]
    return multiply_high(multiply_low(non_pawns, HASH_MULTIPLIER), CORRECTION_SLOTS)


@inline
def correction_of(worker: Worker, node: Node) -> Score:
    """Return the centipawns to add to the node's raw evaluation."""
    total = 0
    for table in range(CORRECTION_TABLES):
        total += worker.history.correction[table][node.pos.side][slot_of(node, table)]
    return divide(total * worker.tunables.correction_weight, HISTORY_LIMIT)


@compiled
def update_correction_history(
    worker: Worker, node: Node, best_move: Move, score: Score, bound: int, depth: int
) -> None:
    """Move the corrections toward the difference between the search and the static evaluation.

    What a capture wins is no error of the evaluation. A bound shows an error only if the static
    evaluation lies on its wrong side.
    """
    pos, error = node.pos, score - node.static_eval
    is_quiet = not in_check(pos) and (best_move == NO_MOVE or not is_noisy(pos, best_move))
    if not is_quiet or not bound & (LOWER_BOUND if error > 0 else UPPER_BOUND):
        return
    bonus = max(-HISTORY_LIMIT // 4, min(2 * error * depth, HISTORY_LIMIT // 4))
    for table in range(CORRECTION_TABLES):
        corrections, slot = worker.history.correction[table][pos.side], slot_of(node, table)
        corrections[slot] = with_gravity(corrections[slot], bonus)
