"""Correction history: it learns how far the evaluation is off in positions of one kind.

Where searches keep finding more than the evaluation sees in some pawn structure, in some placing
of one side's pieces or of the minor pieces, or after some move or pair of moves, it is raised
wherever that comes up again.
"""

from core.bitboards import BISHOP, BLACK, KING, KNIGHT, WHITE, Kind, piece_of
from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide, multiply_high, multiply_low, prefetch
from core.moves import NO_MOVE, Move, from_to
from core.position import Position, in_check, is_noisy
from core.zobrist import random_key
from engine.search.history import HISTORY_LIMIT, with_gravity
from engine.search.node import PIECE_TO_COUNT, Node, PieceTo
from engine.search.scores import KNOWN_WIN, LOWER_BOUND, UPPER_BOUND, Score
from engine.search.worker import CORRECTION_SLOTS, CORRECTION_TABLES, Worker
from eval.endings import needs_mop_up

# Tables 0 and 1 are the non-pawn correction histories of White and of Black. The last three are
# continuation correction histories: the last move alone, and with the one two plies back or four.
PAWN_TABLE, MINOR_TABLE, MOVE_TABLE, TWO_BACK_TABLE, FOUR_BACK_TABLE = range(2, CORRECTION_TABLES)
HASH_MULTIPLIER = random_key("pair of moves")


@inline
def slot_of(node: Node, table: int) -> int:
    """Hash what this table tells positions apart by."""
    pos = node.pos
    if table == MOVE_TABLE:  # the root has no last move, and counts as after a null move
        return slot_of_pair(from_to(node.last_move), node.last_piece_to)
    if table == TWO_BACK_TABLE:
        return slot_of_pair(node.piece_to_2_back, node.last_piece_to)
    if table == FOUR_BACK_TABLE:
        return slot_of_pair(node.piece_to_4_back, node.last_piece_to)
    if table == PAWN_TABLE:
        return multiply_high(pos.pawn_key, CORRECTION_SLOTS)
    if table == MINOR_TABLE:
        key = key_of_kind(pos, KNIGHT) ^ key_of_kind(pos, BISHOP) ^ key_of_kind(pos, KING)
    else:
        key = 0
        for kind in range(KNIGHT, KING + 1):
            key ^= pos.piece_keys[piece_of(table, kind)]
    return key % CORRECTION_SLOTS


@inline
def slot_of_pair(first: int, second: PieceTo) -> int:
    both = first * PIECE_TO_COUNT + second
    return multiply_high(multiply_low(both, HASH_MULTIPLIER), CORRECTION_SLOTS)


@inline
def key_of_kind(pos: Position, kind: Kind) -> int:
    return pos.piece_keys[piece_of(WHITE, kind)] ^ pos.piece_keys[piece_of(BLACK, kind)]


@inline
def is_correctable(node: Node) -> bool:
    """In a known win, a correction would drown the small steps that lead to the mate."""
    return abs(node.raw_eval) < KNOWN_WIN and not needs_mop_up(node.pos)


@inline
def prefetch_corrections(worker: Worker, node: Node) -> None:
    for table in range(CORRECTION_TABLES):
        prefetch(worker.history.correction[table][slot_of(node, table)])


@inline
def correction_of(worker: Worker, node: Node) -> Score:
    """Return the centipawns to add to the node's raw evaluation."""
    total = 0
    for table in range(CORRECTION_TABLES):
        total += worker.history.correction[table][slot_of(node, table)].by_side[node.pos.side]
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
    if not is_quiet or not is_correctable(node):
        return
    if not bound & (LOWER_BOUND if error > 0 else UPPER_BOUND):
        return
    bonus = error * depth * worker.tunables.correction_rate
    if best_move == NO_MOVE:  # a fail low rests on all the moves, and a fail high on one
        bonus += bonus >> 1
    bonus = max(-HISTORY_LIMIT // 4, min(bonus, HISTORY_LIMIT // 4))
    for table in range(CORRECTION_TABLES):
        by_side = worker.history.correction[table][slot_of(node, table)].by_side
        by_side[pos.side] = with_gravity(by_side[pos.side], bonus)
