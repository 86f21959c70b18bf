"""A node's static score: the evaluation, corrected by what searches have found in its like.

Where searches keep finding more than the evaluation sees in some pawn structure, in some placing
of one side's pieces, or after some pair of moves, it is raised wherever that comes up again.
"""

from core.bitboards import PAWN
from core.jit.functions import compiled, inline
from core.jit.intrinsics import divide, multiply_high, multiply_low
from core.moves import NO_MOVE, Move
from core.position import FIFTY_MOVES, in_check, is_noisy
from core.zobrist import random_key
from engine.search.evaluation import evaluation_at
from engine.search.history import HISTORY_LIMIT, with_gravity
from engine.search.node import PIECE_TO_COUNT, Node
from engine.search.scores import LOWER_BOUND, NO_SCORE, UPPER_BOUND, Score, is_decisive
from engine.search.transposition import NO_ENTRY, Entry, entry_bound, entry_raw_eval, entry_score
from engine.search.worker import CORRECTION_SLOTS, CORRECTION_TABLES, Worker
from eval.endings import can_mate_bare_king

PAWNS, LAST_MOVES = 2, 3  # the features before these are White's pieces and Black's
SCRAMBLER = random_key("placing of pieces")
PLIES_TO_FADE = 250  # a lead that is not pressed is worth less as the fifty moves run out


@inline
def slot_of(node: Node, feature: int) -> int:
    pos = node.pos
    if feature == LAST_MOVES:
        both = node.previous_piece_to * PIECE_TO_COUNT + node.last_piece_to
        return multiply_high(multiply_low(both, SCRAMBLER), CORRECTION_SLOTS)
    if feature == PAWNS:
        return multiply_high(pos.pawn_key, CORRECTION_SLOTS)
    pieces = pos.colors[feature] & ~pos.kinds[PAWN]
    return multiply_high(multiply_low(pieces, SCRAMBLER), CORRECTION_SLOTS)


@inline
def set_static_eval(worker: Worker, ply: int, entry: Entry) -> None:
    node = worker.stack[ply]
    pos = node.pos
    if in_check(pos):
        node.raw_eval = node.static_eval = NO_SCORE
        return
    stored = NO_SCORE if entry == NO_ENTRY else entry_raw_eval(entry)
    node.raw_eval = evaluation_at(worker, ply) if stored == NO_SCORE else stored
    node.static_eval = node.raw_eval
    # On the long way to mate a bare king, correcting and fading make old hash entries look better.
    if worker.is_selective and not can_mate_bare_king(pos):
        correction = 0
        for feature in range(CORRECTION_TABLES):
            correction += worker.history.correction[feature][pos.side][slot_of(node, feature)]
        fading = divide(node.raw_eval * min(pos.halfmove_clock, FIFTY_MOVES), PLIES_TO_FADE)
        node.static_eval += (
            divide(correction * worker.tunables.correction_weight, HISTORY_LIMIT) - fading
        )


@inline
def is_improving(worker: Worker, ply: int) -> bool:
    """A side whose lot is getting better is likelier to find a good move here."""
    now = worker.stack[ply].static_eval
    before = worker.stack[ply - 2].static_eval if ply >= 2 else NO_SCORE
    return now != NO_SCORE and (before == NO_SCORE or now > before)


@inline
def tt_adjusted_eval(node: Node, entry: Entry, ply: int) -> Score:
    """Even a shallow search knows more than the static score, as far as its bound goes."""
    score = entry_score(entry, ply)
    needed = LOWER_BOUND if score > node.static_eval else UPPER_BOUND
    return score if entry_bound(entry) & needed and not is_decisive(score) else node.static_eval


@compiled
def update_correction_history(
    worker: Worker, node: Node, best_move: Move, score: Score, bound: int, depth: int
) -> None:
    """Only from a quiet result, and from a bound only if the static score lies beyond it."""
    pos, error = node.pos, score - node.static_eval
    is_quiet = not in_check(pos) and (best_move == NO_MOVE or not is_noisy(pos, best_move))
    if not is_quiet or not bound & (LOWER_BOUND if error > 0 else UPPER_BOUND):
        return
    if can_mate_bare_king(pos):  # never corrected, so its error would never shrink
        return
    bonus = max(-HISTORY_LIMIT // 4, min(2 * error * depth, HISTORY_LIMIT // 4))
    for feature in range(CORRECTION_TABLES):
        corrections, slot = worker.history.correction[feature][pos.side], slot_of(node, feature)
        corrections[slot] = with_gravity(corrections[slot], bonus)
