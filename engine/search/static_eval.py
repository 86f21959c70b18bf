"""A node's static evaluation, and what the search reads from it."""

from core.jit.functions import inline
from core.jit.intrinsics import divide
from core.position import FIFTY_MOVES, Position, in_check
from engine.search.correction import correction_of, is_correctable
from engine.search.evaluation import evaluation_at
from engine.search.node import Node
from engine.search.scores import (
    DRAW,
    LOWER_BOUND,
    NO_SCORE,
    UPPER_BOUND,
    Score,
    is_decisive,
)
from engine.search.transposition import NO_ENTRY, Entry, entry_bound, entry_raw_eval, entry_score
from engine.search.worker import Worker
from eval.evaluator import phase_of

PLIES_TO_FADE = 250  # at which fifty-move damping would leave nothing of an evaluation
UNSCALED, MIDDLE_PHASE = 1024, 12  # at that game phase, material scales nothing


@inline
def set_static_eval(worker: Worker, ply: int, entry: Entry) -> None:
    """Set the node's `raw_eval`, from the entry if that has one, and its `static_eval`.

    The latter is scaled, and has correction history.
    """
    node = worker.stack[ply]
    pos, node.complexity = node.pos, 0
    if in_check(pos):
        node.raw_eval = node.static_eval = NO_SCORE
        return
    stored = NO_SCORE if entry == NO_ENTRY else entry_raw_eval(entry)
    node.raw_eval = evaluation_at(worker, ply) if stored == NO_SCORE else stored
    node.static_eval = node.raw_eval
    if worker.is_selective and node.raw_eval != DRAW:  # a known draw needs no correction
        correction = correction_of(worker, node) if is_correctable(node) else 0
        node.complexity = abs(correction)
        node.static_eval = scaled_eval(worker, pos, node.raw_eval) + correction


@inline
def scaled_eval(worker: Worker, pos: Position, raw_eval: Score) -> Score:
    """Scale by material and by the fifty-move counter, so that a side that leads presses on."""
    plies_left = PLIES_TO_FADE - min(pos.halfmove_clock, FIFTY_MOVES)
    return divide(raw_eval * eval_scale(worker, pos) * plies_left, UNSCALED * PLIES_TO_FADE)


@inline
def eval_scale(worker: Worker, pos: Position) -> int:
    """Material scaling: a network's lead counts for more with pieces on the board.

    The classical terms have weights for each phase already.
    """
    if not worker.has_network:
        return UNSCALED
    extra_phase = phase_of(pos) - MIDDLE_PHASE
    return worker.tunables.network_scale + extra_phase * worker.tunables.material_scaling


def unscaled_score(worker: Worker, score: Score) -> Score:
    """Return the root's score in the evaluation's own centipawns, which its WDL model expects."""
    if is_decisive(score) or not worker.is_selective:
        return score
    return round(score * UNSCALED / eval_scale(worker, worker.stack[0].pos))


@inline
def is_improving(worker: Worker, ply: int) -> bool:
    """The improving heuristic: a side whose evaluation has risen is likelier to fail high."""
    now = worker.stack[ply].static_eval
    before = worker.stack[ply - 2].static_eval if ply >= 2 else NO_SCORE
    if before == NO_SCORE and ply >= 4:  # it was in check then
        before = worker.stack[ply - 4].static_eval
    return now != NO_SCORE and (before == NO_SCORE or now > before)


@inline
def tt_adjusted_eval(node: Node, entry: Entry, ply: int) -> Score:
    """Return the entry's score where its bound shows the static evaluation to be wrong.

    Even a shallow search knows more than the evaluation.
    """
    score = entry_score(entry, ply)
    needed = LOWER_BOUND if score > node.static_eval else UPPER_BOUND
    return score if entry_bound(entry) & needed and not is_decisive(score) else node.static_eval
