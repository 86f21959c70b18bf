"""When an entry of the transposition table takes the place of a node's search."""

from core.jit.functions import inline
from engine.search.scores import LOWER_BOUND, UPPER_BOUND, Score
from engine.search.transposition import Entry, entry_bound, entry_depth, entry_score
from engine.search.worker import Worker

NEAR_FIFTY_MOVES = 90


@inline
def is_tt_cutoff(worker: Worker, ply: int, entry: Entry, depth: int, beta: Score) -> bool:
    """TT cutoff: tell whether the entry is deep enough, and its bound on the right side of beta.

    The key holds the fifty-move counter only roughly, so the entry is not trusted near its end.
    A deeper search has a better answer, but not the one that plain minimax would give.
    """
    if entry_depth(entry) < depth or (entry_depth(entry) > depth and not worker.is_selective):
        return False
    needed = LOWER_BOUND if entry_score(entry, ply) >= beta else UPPER_BOUND
    return (
        entry_bound(entry) & needed != 0 and worker.stack[ply].pos.halfmove_clock < NEAR_FIFTY_MOVES
    )
