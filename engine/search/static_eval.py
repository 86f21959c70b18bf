"""A node's static evaluation, and what the search reads from it."""

from core.jit.functions import inline
from core.jit.intrinsics import divide
from core.position import FIFTY_MOVES, in_check
from engine.search.correction import correction_of
from engine.search.evaluation import evaluation_at
from engine.search.node import Node
from engine.search.scores import DRAW, LOWER_BOUND, NO_SCORE, UPPER_BOUND, Score, is_decisive
from engine.search.transposition import NO_ENTRY, Entry, entry_bound, entry_raw_eval, entry_score
from engine.search.worker import Worker

PLIES_TO_FADE = 250  # at which fifty-move damping would leave nothing of an evaluation


@inline
def set_static_eval(worker: Worker, ply: int, entry: Entry) -> None:
    """Set the node's `raw_eval`, from the entry if that has one, and its `static_eval`.

    The latter has correction history and fifty-move damping: a lead that is not pressed is worth
    less as the fifty moves run out.
    """
    node = worker.stack[ply]
    pos = node.pos
    if in_check(pos):
        node.raw_eval = node.static_eval = NO_SCORE
        return
    stored = NO_SCORE if entry == NO_ENTRY else entry_raw_eval(entry)
    node.raw_eval = evaluation_at(worker, ply) if stored == NO_SCORE else stored
    node.static_eval = node.raw_eval
    if worker.is_selective and node.raw_eval != DRAW:  # a known draw needs no correction
        damping = divide(node.raw_eval * min(pos.halfmove_clock, FIFTY_MOVES), PLIES_TO_FADE)
        node.static_eval += correction_of(worker, node) - damping


@inline
def is_improving(worker: Worker, ply: int) -> bool:
    """The improving heuristic: a side whose evaluation has risen is likelier to fail high."""
    now = worker.stack[ply].static_eval
    before = worker.stack[ply - 2].static_eval if ply >= 2 else NO_SCORE
    return now != NO_SCORE and (before == NO_SCORE or now > before)


@inline
def tt_adjusted_eval(node: Node, entry: Entry, ply: int) -> Score:
    """Return the entry's score where its bound shows the static evaluation to be wrong.

    Even a shallow search knows more than the evaluation.
    """
    score = entry_score(entry, ply)
    needed = LOWER_BOUND if score > node.static_eval else UPPER_BOUND
    return score if entry_bound(entry) & needed and not is_decisive(score) else node.static_eval
