"""When an entry of the transposition table takes the place of a node's search."""

from core.jit.functions import inline
from core.moves import NO_MOVE
from core.position import FIFTY_MOVES
from engine.search.scores import LOWER_BOUND, MATE, UPPER_BOUND, Score, is_mate
from engine.search.transposition import Entry, entry_bound, entry_depth, entry_score
from engine.search.worker import Worker
from eval.endings import can_mate_bare_king

NEAR_FIFTY_MOVES = 90


@inline
def is_tt_cutoff(worker: Worker, ply: int, entry: Entry, depth: int, beta: Score) -> bool:
    """TT cutoff: tell whether the entry is deep enough, and its bound on the right side of beta.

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
    """Tell whether the entry proves the mate of a bare king, which stands at any depth.

    It may lie beyond the horizon, where all lines score alike: a new search would forget it, and
    put off the mate for ever. A PV is cut short only if it is too shallow for that mate, and
    not before the reply, which might repeat a position of the game.
    """
    score, node = entry_score(entry, ply), worker.stack[ply]
    if not (is_mate(score) and worker.is_selective and can_mate_bare_king(node.pos)):
        return False
    plies = MATE - abs(score) - ply
    is_proof = entry_bound(entry) & (LOWER_BOUND if score > 0 else UPPER_BOUND) != 0
    is_in_time = node.pos.halfmove_clock + plies <= FIFTY_MOVES
    is_of_use = (ply >= 2 and plies > depth) if is_pv else (score >= beta) == (score > 0)
    return is_proof and is_in_time and is_of_use and node.excluded_move == NO_MOVE
